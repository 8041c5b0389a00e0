package desk_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/madeup"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
	"oneorder/models/desk"
)

// BenchmarkRound checks one second's orders of a shop at full speed. Run it with -benchtime 10x, because
// each round adds to the orders in the window.
func BenchmarkRound(b *testing.B) {
	const round = 17_000
	for _, c := range []struct {
		name   string
		stored models.OrderID
		who    func(models.OrderID) int
		cases  int
	}{
		{"strangers", 0, madeup.Strangers, 0},
		{"copies", 0, func(models.OrderID) int { return 3 }, 1},
		{"million", 1_000_000, madeup.Strangers, 0},
	} {
		b.Run(c.name, func(b *testing.B) {
			opts := shoptest.Embedded().Database(b)
			store, err := models.Open(b.Context(), opts)
			require.NoError(b, err)
			defer store.Close()
			d, last := desk.New(store), c.stored
			require.NoError(b, madeup.Fill(b.Context(), store, 1, last, c.who))
			require.NoError(b, d.Check(b.Context()))
			for b.Loop() {
				b.StopTimer()
				require.NoError(b, madeup.Fill(b.Context(), store, last+1, last+round, c.who))
				last += round
				b.StartTimer()
				require.NoError(b, d.Check(b.Context()))
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*round), "µs/order")
			require.Equal(b, c.cases, shoptest.Connect(b, opts).Int("SELECT count(*) FROM cases"))
		})
	}
}
