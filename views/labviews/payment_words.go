package labviews

import (
	"oneorder/internal/lab"
	"oneorder/views"
)

// because is why a payment run ended so. It is empty if an edit has changed the verdict that the reason belongs to.
func because(l *views.Locale, run *lab.Run) string {
	if key := "because-" + string(run.Verdict) + "." + run.Cause; views.HasText(key) {
		return l.T(key)
	}
	return ""
}

// Tally is one party's charges and refunds, in short.
func Tally(l *views.Locale, t lab.Tally) string {
	text := l.T("books.charges", t.Charges)
	if t.Refunds > 0 {
		text = l.T("books.both", text, l.T("books.refunds", t.Refunds))
	}
	return text
}

// Standing is how an order stands in the shop's books. It is empty before there is an order.
func Standing(l *views.Locale, b lab.Books) string {
	if b.Order == "" {
		return ""
	}
	return l.T("books.both", l.T("books."+b.Status), l.T("books."+b.Payment))
}

// BothBooks sets the two records side by side.
func BothBooks(l *views.Locale, b lab.Books) string {
	return l.T("books.provider", Tally(l, b.Provider)) + " · " + l.T("books.shop", Tally(l, b.Shop))
}

// result is what a run is judged by.
func result(l *views.Locale, run *lab.Run) string {
	if run.Scenario.IsPayment() {
		return BothBooks(l, run.Books) + " · " + Standing(l, run.Books)
	}
	return l.T("lab.orders", run.Orders) + " · " + l.T("lab.wants", run.Scenario.Want)
}
