// Command accuracy measures how well the desk finds duplicates among labelled records. It orders one
// product for each row through the API of a new shop, and holds the cases against the labels.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/alecthomas/kong"
)

type config struct {
	File     string `arg:"" type:"existingfile" help:"A CSV file with the columns entity, name, address and postcode. Rows with one entity are duplicates."`
	Country  string `required:"" help:"The ISO code of the addresses' country."`
	Half     string `default:"both" enum:"both,tuning,checking" help:"Use only half of the entities, chosen by a hash: ${enum}."`
	Mistakes bool   `help:"List the pairs that were missed or wrongly joined."`
}

func main() {
	var c config
	kong.Parse(&c)
	if err := c.run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "accuracy:", err)
		os.Exit(1)
	}
}

func (c config) run(ctx context.Context) error {
	rows, err := readRows(c.File, c.Half)
	if err != nil {
		return err
	}
	refused, err := order(ctx, rows, c.Country)
	if err != nil {
		return err
	}
	s := scoreOf(rows, func(what string, a, b row) {
		if c.Mistakes {
			fmt.Printf("%s\t%s | %s | %s\t%s | %s | %s\n", what, a.name, a.address, a.postcode, b.name, b.address, b.postcode)
		}
	})
	fmt.Printf("%d rows, of which the shop refused %d; %d true pairs, %d pairs in cases, %d in both\n", len(rows), refused, s.labelled, s.joined, s.both)
	fmt.Printf("precision %.1f%%, recall %.1f%%\n", percent(s.both, s.joined), percent(s.both, s.labelled))
	return nil
}
