package main

import (
	"time"

	"oneorder/internal/testkit/madeup"
	"oneorder/models"
)

// people hands out made-up shoppers, each with a phone and an address of their own.
type people struct {
	count  int
	stored []models.ShopperID // some of those among the million, shuffled
}

func (p *people) next() models.Delivery {
	p.count++
	return person(p.count)
}

// guest is made now, as if its token had been asked for just before its order.
func (p *people) guest() models.ShopperID {
	return models.NewShopperID(time.Now())
}

// returning is a stored guest, whose order lands on a random page of the index.
func (p *people) returning() models.ShopperID { return p.stored[p.count%len(p.stored)] }

func person(n int) models.Delivery {
	d, _ := madeup.Person(n)
	return d
}
