package labviews

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"oneorder/internal/lab/privateshop"
	"oneorder/internal/version"
	"oneorder/views"
)

// Report is a plain text file for a bug report. It leaves out the shop's URL, which is all that anyone
// needs to use the shop. Typed text is quoted, so it cannot pass for a line of the report.
func Report(l *views.Locale, s PrivateShopPage, now time.Time) (fileName, text string) {
	scheme, recipe := s.Shop.Column(), s.Shop.Recipe
	lines := []string{l.T("report.title"), "", l.T("report.version", build()), l.T("report.time", now.UTC().Format(time.RFC3339)), l.T("report.scheme", scheme)}
	if recipe.Name != "" {
		lines = append(lines, l.T("report.recipe", recipe.Name, l.T("scenario."+recipe.Name+"-title")), expectation(l, s))
	}
	lines = append(lines,
		l.T("report.orders", l.T("lab.orders", s.Orders)),
		l.T("report.switches-then", switchNames(l, recipe.Switches)),
		l.T("report.switches-now", switchNames(l, s.switchesOn())))

	section := func(title string, entries []string) {
		if len(entries) == 0 {
			entries = []string{l.T("report.none")}
		}
		lines = append(lines, "", title)
		for _, entry := range entries {
			lines = append(lines, "  "+entry)
		}
	}
	var steps, presses, log []string
	for i, step := range recipe.Steps {
		steps = append(steps, fmt.Sprintf("%d. %s", i+1, l.T("recipe."+string(step))))
	}
	for _, press := range s.Presses {
		presses = append(presses, pressLine(l, press))
	}
	for _, arrival := range slices.Backward(s.Arrivals) {
		log = append(log, arrivalLine(l, arrival))
	}
	keys := s.Keys
	if s.NoRedis {
		keys = []string{l.T("private-shop.no-redis")}
	}
	section(l.T("report.steps"), steps)
	section(l.T("report.presses"), presses)
	section(l.T("report.log"), log)
	section(l.T("report.keys"), keys)
	if s.Shop.Cashier != nil {
		var books []string
		for _, b := range s.Books {
			books = append(books, strings.Join([]string{b.Order, BothBooks(l, b), Standing(l, b), l.T("verdict." + string(b.Verdict()))}, " · "))
		}
		section(l.T("report.books", s.Shop.Cashier.Name), books)
	}

	fileName = fmt.Sprintf("oneorder-%s-%s-%s.txt", scheme, cmp.Or(recipe.Name, "by-hand"), now.UTC().Format("20060102-150405"))
	return fileName, strings.Join(lines, "\n") + "\n"
}

func build() string {
	return fmt.Sprintf("%s, %s, %s/%s", version.Name, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

const timeOfDay = "15:04:05.000"

func pressLine(l *views.Locale, press privateshop.Press) string {
	line := press.At.UTC().Format(timeOfDay) + "  " + actionName(l, press.Action)
	if press.NoRedis {
		line += " · " + l.T("private-shop.no-redis")
	}
	return line
}

func arrivalLine(l *views.Locale, a privateshop.Arrival) string {
	parts := append([]string{l.T("report.sent", a.RequestID, a.Address), decision(l, a)}, remarks(l, a)...)
	if a.Layer != "" {
		parts = append(parts, l.T("report.decided-by", l.T("layer."+string(a.Layer))))
	}
	if a.Order != 0 {
		parts = append(parts, a.Order.Number())
	}
	return fmt.Sprintf("%s  %d. %s", a.At.UTC().Format(timeOfDay), a.N, strings.Join(parts, " · "))
}
