package main

import (
	"bytes"
	"fmt"
	"os"
)

func drawChart(file string, rate func(trial string) float64) error {
	bars := [][2]string{
		{peerNew, "Fiber's middleware"}, {shopNew, "OneOrder"}, {embeddedNew, "… on its embedded Redis"},
		{millionNew, "… with 1,000,000 stored"}, {downNew, "… with Redis down"},
	}
	var most float64
	for _, bar := range bars {
		most = max(most, rate(bar[0]))
	}
	svg := bytes.NewBufferString(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 230" font-family="sans-serif" font-size="14" fill="#29231e">` +
		`<rect width="720" height="230" rx="10" fill="#faf6ef"/><text x="20" y="30" font-weight="bold">New orders a second, on two cores</text>` + "\n")
	for i, bar := range bars {
		y, width, colour := 48+i*34, rate(bar[0])/most*370, "#b5481f"
		if i == 0 {
			colour = "#8a7e70"
		}
		fmt.Fprintf(svg, `<text x="20" y="%d">%s</text><rect x="210" y="%d" width="%.0f" height="24" rx="3" fill="%s"/><text x="%.0f" y="%[1]d">%.0[7]f (%.1f×)</text>`+"\n",
			y+17, bar[1], y, width, colour, 218+width, rate(bar[0]), rate(bar[0])/rate(peerNew))
	}
	return os.WriteFile(file, append(svg.Bytes(), "</svg>\n"...), 0o644)
}
