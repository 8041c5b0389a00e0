//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"oneorder/internal/shopper"
)

// intent is one purchase that a shopper means to make, and all that the shopper was told of it.
type intent struct {
	shopper.Order // its address is its own, which is how its orders are recognised
	byForm        bool
	copies        int  // sent at once under the first ID
	secondID      bool // one more is sent under another ID
	cancel        bool
	reorder       bool // after cancelling, under the other ID

	mu        sync.Mutex
	confirmed []confirmation
	asked     []string // the orders that a question named
	cancelled []string
	surprises []string // answers that no client should get
}

type confirmation struct{ requestID, number string }

func drawIntents(c config) []*intent {
	random := rand.New(rand.NewPCG(c.Seed, 0))
	skus := []string{"bowl", "candle", "clock", "kettle", "lamp", "mug", "notebook", "plant"}
	intents := make([]*intent, c.Intents)
	for n := range intents {
		i := &intent{byForm: random.IntN(4) == 0, copies: 1 + random.IntN(3), secondID: random.IntN(3) == 0, cancel: random.IntN(10) == 0}
		i.reorder = i.cancel && random.IntN(2) == 0
		i.Details = shopper.Details{Name: "Chaos", Phone: fmt.Sprintf("138%08d", n), Country: "CN", Address: fmt.Sprint(n, " Chaos Road")}
		for _, pick := range slices.Sorted(slices.Values(random.Perm(len(skus))[:1+random.IntN(2)])) {
			i.Lines = append(i.Lines, shopper.Line{SKU: skus[pick], Quantity: 1 + random.IntN(3)})
		}
		intents[n] = i
	}
	return intents
}
