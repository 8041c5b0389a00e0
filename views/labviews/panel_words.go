package labviews

import (
	"slices"
	"strings"

	"oneorder/internal/lab/privateshop"
	"oneorder/views"
)

// The panel and the report share these words.

func expectation(l *views.Locale, s PrivateShopPage) string {
	if s.Shop.Expected == nil {
		return l.T("private-shop.no-expectation")
	} else if s.Shop.Cashier != nil {
		return l.T("private-shop.expected", l.T("verdict."+string(s.Shop.Expected.Verdict)))
	}
	return l.T("private-shop.expected", l.T("lab.orders", s.Shop.Expected.Orders))
}

func (s PrivateShopPage) switchesOn() []privateshop.Switch {
	return slices.DeleteFunc(append(privateshop.Switches(), privateshop.CardSwitches()...), func(which privateshop.Switch) bool { return !s.Switches[which] })
}

func switchNames(l *views.Locale, switches []privateshop.Switch) string {
	if len(switches) == 0 {
		return l.T("report.none")
	}
	names := make([]string, len(switches))
	for i, which := range switches {
		names[i] = l.T("switch." + string(which))
	}
	return strings.Join(names, " · ")
}

func actionName(l *views.Locale, action privateshop.Action) string {
	key := "lever." + string(action.Lever)
	switch {
	case action.Switch != "":
		return l.T(key, l.T("switch."+string(action.Switch)))
	case action.N != 0:
		return l.T(key, action.N)
	}
	return l.T(key)
}

// decision is what the shop answered, or else how far the submission has come.
func decision(l *views.Locale, a privateshop.Arrival) string {
	if a.Outcome != "" {
		return l.T("told." + string(a.Outcome))
	}
	return l.T("stage." + string(a.Stage))
}

// remarks are all that was unusual about a submission.
func remarks(l *views.Locale, a privateshop.Arrival) (all []string) {
	if a.Other {
		all = append(all, l.T("private-shop.other-browser"))
	}
	for _, fault := range a.Faults {
		all = append(all, l.T("struck."+string(fault)))
	}
	if a.Mistake != "" {
		all = append(all, a.Mistake)
	}
	if a.TimedOut {
		all = append(all, l.T("private-shop.timed-out"))
	}
	return all
}
