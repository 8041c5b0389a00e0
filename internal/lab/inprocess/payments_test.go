package inprocess_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/lab/cardgrid"
	"oneorder/internal/lab/cashiers"
	"oneorder/internal/testkit/shoptest"
	"oneorder/views"
	"oneorder/views/labviews"
)

// Each cell is the provider's pages, charges and refunds, the shop's charges and refunds, and the verdict.
// The columns are trust-notices, check-status and cashier.
const paymentGrid = `
lost-reply           210 10 ok             210 10 ok              110 10 ok
declined-card        210 10 ok             110 10 ok              110 10 ok
forgotten-key        210 10 ok             210 10 ok              210 10 ok
pay-in-two-tabs      220 20 charged-twice  110 10 ok              110 10 ok
two-attempts         220 20 charged-twice  220 10 charged-twice   110 10 ok
repeated-notice      110 50 books-differ   110 20 books-differ    110 10 ok
late-failure         110 00 not-refunded   110 10 ok              110 10 ok
early-notice         110 10 ok             110 00 not-refunded    110 10 ok
return-race          110 10 ok             110 20 books-differ    110 10 ok
other-attempt-fails  210 00 not-refunded   210 10 ok              110 10 ok
no-notice            110 00 not-refunded   110 00 not-refunded    110 10 ok
crash-before-commit  110 10 not-refunded   110 00 not-refunded    110 10 ok
late-money           110 10 not-refunded   110 00 not-refunded    111 11 ok
second-charge        220 20 charged-twice  220 10 charged-twice   221 21 ok
lost-refund-reply    111 11 ok             111 11 ok              111 11 ok
early-refund-notice  111 11 ok             111 12 refunded-twice  111 11 ok
no-refund-notice     111 10 books-differ   111 11 ok              111 11 ok`

func TestEveryPaymentCell(t *testing.T) {
	shoptest.OnEachBackend(t, func(t *testing.T, backend shoptest.Backend) {
		l, _ := newLab(t, backend.RedisURL, backend.NewDatabase)
		runs, err := l.Runner.Payments(t.Context(), cashiers.All(), cardgrid.Scenarios())
		require.NoError(t, err)
		want := strings.Split(strings.TrimSpace(paymentGrid), "\n")
		rows := slices.Collect(slices.Chunk(runs, len(cashiers.All())))
		require.Len(t, rows, len(want))
		english := views.LocaleFor("en")
		for i, row := range rows {
			got := []string{row[0].Scenario.Name}
			for _, run := range row {
				b, cell := run.Books, run.Scheme+" "+run.Scenario.Name
				got = append(got, fmt.Sprintf("%d%d%d %d%d %s%s", b.Pages, b.Provider.Charges, b.Provider.Refunds, b.Shop.Charges, b.Shop.Refunds, run.Verdict, run.Error))
				assert.NotEmpty(t, labviews.Reason(english, run), cell)
				assert.NotContains(t, labviews.Why(english, run), views.Missing, cell)
				for _, event := range run.Events {
					assert.NotContains(t, labviews.Columns(english, event)+labviews.Standing(english, event.Books), views.Missing, cell)
					assert.Subset(t, run.Lanes(), []any{event.From, event.To}, cell)
				}
				assert.NotEqual(t, "placed", b.Status, "%s: the order has neither shipped nor been cancelled", cell)
			}
			assert.Equal(t, strings.Join(strings.Fields(want[i]), " "), strings.Join(got, " "))
		}
	})
}

func TestAPaymentTimelineShowsWhatIsStoredBeforeTheCall(t *testing.T) {
	l, _ := newLab(t, "", nil)
	for column, want := range map[string]string{
		"trust-notices": "call call",
		"check-status":  "call call stores-page stores-page",
		"cashier":       "stores-attempt call call stores-page",
	} {
		run, err := l.Runner.Named(t.Context(), column, "two-attempts")
		require.NoError(t, err)
		var steps []string
		key := ""
		for _, event := range run.Events {
			if strings.HasPrefix(event.Note, "stores-") {
				steps = append(steps, event.Note)
			} else if strings.HasPrefix(event.Text, "POST /v1/checkout/sessions ") {
				steps = append(steps, "call")
				assert.Contains(t, event.Text, key, "the call carries the key that was stored")
			}
			if event.Note == "stores-attempt" {
				key = event.Text
			}
		}
		assert.Equal(t, want, strings.Join(steps, " "), column)
	}
}
