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
	cancel        moment
	reorder       bool // after cancelling, under the other ID
	replace       bool // through the form, once it is paid

	presses  int  // of Pay, at once
	declined bool // the first card is
	leaves   bool // without paying
	returns  bool // to the shop, after paying

	mu           sync.Mutex
	confirmed    []confirmation
	asked        []string // the orders that a question named
	cancelled    []string
	replacements []string // the order that each press of Replace named
	pages        []paymentPage
	paid         []string // the sessions in which the provider took the card
	sights       []sight
	surprises    []string // answers that no client should get
}

// moment is when an order is cancelled. For one that is paid on delivery, all but never are the same.
type moment int

const (
	never moment = iota
	beforeAnyPage
	beforePaying
	whilePaying
	afterPaying
)

type paymentPage struct{ number, address string }

// sight is what a page said of an order's payment.
type sight struct {
	number, stage  string
	backFromPaying bool
}

type confirmation struct{ requestID, number string }

func (i *intent) byCard() bool { return i.Payment != "" }

func (i *intent) note(change func()) {
	i.mu.Lock()
	defer i.mu.Unlock()
	change()
}

func (i *intent) surprise(words ...any) {
	i.note(func() { i.surprises = append(i.surprises, fmt.Sprint(words...)) })
}

func (i *intent) sawPage(number, address string) {
	i.note(func() {
		if page := (paymentPage{number, address}); address != "" && !slices.Contains(i.pages, page) {
			i.pages = append(i.pages, page)
		}
	})
}

func (i *intent) orderOf(address string) (number string) {
	i.note(func() {
		if n := slices.IndexFunc(i.pages, func(p paymentPage) bool { return p.address == address }); n >= 0 {
			number = i.pages[n].number
		}
	})
	return number
}

func drawIntents(c config) []*intent {
	random := rand.New(rand.NewPCG(c.Seed, 0))
	skus := []string{"bowl", "candle", "clock", "kettle", "lamp", "mug", "notebook", "plant"}
	intents := make([]*intent, c.Intents)
	for n := range intents {
		oneIn := func(n int) bool { return random.IntN(n) == 0 }
		i := &intent{byForm: oneIn(4), copies: 1 + random.IntN(3), secondID: oneIn(3)}
		if oneIn(10) {
			i.cancel, i.reorder = moment(1+random.IntN(int(afterPaying))), oneIn(2)
		} else {
			i.replace = i.byForm && oneIn(8)
		}
		if oneIn(3) {
			i.Payment, i.presses, i.declined, i.leaves, i.returns = "card", 1+random.IntN(2), oneIn(10), oneIn(50), !oneIn(3)
		}
		i.Details = shopper.Details{Name: "Chaos", Phone: fmt.Sprintf("138%08d", n), Country: "CN", Address: fmt.Sprint(n, " Chaos Road")}
		for _, pick := range slices.Sorted(slices.Values(random.Perm(len(skus))[:1+random.IntN(2)])) {
			i.Lines = append(i.Lines, shopper.Line{SKU: skus[pick], Quantity: 1 + random.IntN(3)})
		}
		intents[n] = i
	}
	return intents
}
