// Command ceiling is an Echo handler that does nothing: the most that any Echo shop could do here.
package main

import (
	"flag"
	"log"
	"net/http"

	"github.com/labstack/echo/v4"
)

func main() {
	address := flag.String("addr", "", "")
	flag.Parse()
	e := echo.New()
	e.HideBanner = true
	e.Any("/*", func(c echo.Context) error { return c.NoContent(http.StatusOK) })
	log.Fatal(e.Start(*address))
}
