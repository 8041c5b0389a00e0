package lab_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"oneorder/internal/lab"
)

func TestTheVerdictOfTheBooks(t *testing.T) {
	tally := func(charges, refunds int) lab.Tally {
		return lab.Tally{Charges: charges, Charged: int64(charges) * 100, Refunds: refunds, Refunded: int64(refunds) * 100}
	}
	for _, c := range []struct {
		status, payment string
		provider, shop  lab.Tally
		want            lab.Verdict
	}{
		{"shipped", "paid", tally(2, 1), tally(2, 1), lab.OK},
		{"cancelled", "refunded", tally(2, 2), tally(2, 2), lab.OK},
		{"shipped", "paid", tally(2, 0), tally(2, 0), lab.ChargedTwice},
		{"cancelled", "unpaid", tally(1, 0), tally(0, 0), lab.NotRefunded},
		{"cancelled", "refunded", tally(1, 1), tally(1, 2), lab.RefundedTwice},
		{"placed", "refunded", tally(2, 2), tally(2, 2), lab.RefundedTwice},
		{"shipped", "paid", tally(1, 1), tally(1, 0), lab.ShippedUnpaid},
		{"shipped", "paid", tally(1, 0), tally(2, 0), lab.BooksDiffer},
		{"placed", "unpaid", tally(1, 0), tally(1, 0), lab.BooksDiffer},
		{"cancelled", "refunding", tally(1, 1), tally(1, 1), lab.BooksDiffer},
	} {
		books := lab.Books{Price: 100, Status: c.status, Payment: c.payment, Provider: c.provider, Shop: c.shop}
		assert.Equal(t, c.want, books.Verdict(), "%+v", c)
	}
}
