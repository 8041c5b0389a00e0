//go:build integration

package browser

import (
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/stretchr/testify/assert"
)

func TestTheChartIsInTheBrowsersTimeZoneOrSaysThatItIsInUTC(t *testing.T) {
	const zone = "Australia/Lord_Howe"
	shop, b := start(t)
	b.call(emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: zone})
	b.signInAsStaff(shop)
	b.see(".chart[data-zone='" + zone + "']")
	assert.Contains(t, b.text("figcaption"), "Australia/Lord Howe")

	shop, b = start(t)
	b.call(emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: zone})
	b.withoutJavaScript()
	b.signInAsStaff(shop)
	assert.Contains(t, b.text("figcaption"), "time zone UTC")
}
