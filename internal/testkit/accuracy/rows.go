package main

import (
	"encoding/csv"
	"fmt"
	"hash/crc32"
	"os"
	"slices"

	"oneorder/models"
)

// row is one labelled record.
type row struct {
	entity, name, address, postcode string
	inCase                          models.CaseID // zero if its order is in none
}

func readRows(path, half string) (rows []row, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return nil, err
	}
	if len(records) == 0 || !slices.Equal(records[0], []string{"entity", "name", "address", "postcode"}) {
		return nil, fmt.Errorf("%s does not start with the line entity,name,address,postcode", path)
	}
	for _, r := range records[1:] {
		if half == "both" || half == halfOf(r[0]) {
			rows = append(rows, row{entity: r[0], name: r[1], address: r[2], postcode: r[3]})
		}
	}
	return rows, nil
}

// halfOf keeps the rows of one entity together.
func halfOf(entity string) string {
	return [...]string{"tuning", "checking"}[crc32.ChecksumIEEE([]byte(entity))%2]
}

// score counts pairs of rows: those with one label, those in one case, and those that are both.
type score struct{ labelled, joined, both int }

func scoreOf(rows []row, mistake func(what string, a, b row)) (s score) {
	for i, a := range rows {
		for _, b := range rows[:i] {
			labelled, joined := a.entity == b.entity, a.inCase != 0 && a.inCase == b.inCase
			switch {
			case labelled && joined:
				s.labelled, s.joined, s.both = s.labelled+1, s.joined+1, s.both+1
			case labelled:
				s.labelled++
				mistake("missed", a, b)
			case joined:
				s.joined++
				mistake("joined", a, b)
			}
		}
	}
	return s
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(whole) }
