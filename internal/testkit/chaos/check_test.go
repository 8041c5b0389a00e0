//go:build unix

package main

import (
	"database/sql"
	"testing"

	"github.com/stretchr/testify/assert"

	"oneorder/internal/shopper"
)

func rulesOf(found []violation) (rules []rule) {
	for _, v := range found {
		rules = append(rules, v.rule)
	}
	return rules
}

func TestEachRuleCanFail(t *testing.T) {
	for name, row := range map[string]struct {
		spoil func(*intent, *stored)
		want  rule
	}{
		"nothing":                {func(*intent, *stored) {}, ""},
		"two orders, one ID":     {func(_ *intent, s *stored) { s.orders[1].requestID = "first" }, oneOrderPerID},
		"two numbers, one ID":    {func(i *intent, _ *stored) { i.confirmed[1].requestID = "first" }, oneOrderPerID},
		"cancelled too late":     {func(_ *intent, s *stored) { s.orders[0].cancelledAt.Int64 = 9 }, noDuplicate},
		"no order":               {func(_ *intent, s *stored) { s.orders = nil }, noneLost},
		"a confirmed one absent": {func(_ *intent, s *stored) { s.orders = s.orders[:1] }, toldIsStored},
		"another's lines":        {func(_ *intent, s *stored) { s.orders[0].lines = nil }, toldIsStored},
		"stock taken twice":      {func(_ *intent, s *stored) { s.stock["mug"]-- }, stockBalances},
		"two replacements":       {func(i *intent, _ *stored) { i.replacements = []string{"B", "C"} }, toldIsStored},
		"a refusal":              {func(i *intent, _ *stored) { i.surprises = []string{"409 busy"} }, noSurprise},
	} {
		lines := []shopper.Line{{SKU: "mug", Quantity: 1}}
		i := &intent{Lines: lines, confirmed: []confirmation{{"first", "A"}, {"second", "B"}}, cancelled: []string{"A"}}
		s := stored{stock: map[string]int{"mug": openingStock - 1}, orders: []*order{
			{number: "A", requestID: "first", lines: lines, placedAt: 1, cancelled: true, cancelledAt: sql.NullInt64{Int64: 2, Valid: true}},
			{number: "B", requestID: "second", lines: lines, placedAt: 3},
		}}
		row.spoil(i, &s)
		if row.want == "" {
			assert.Empty(t, check([]*intent{i}, s))
		} else {
			assert.Contains(t, rulesOf(check([]*intent{i}, s)), row.want, name)
		}
	}
}
