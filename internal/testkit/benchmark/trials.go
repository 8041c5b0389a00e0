package main

import (
	"time"

	"oneorder/internal/checkout"
)

// trial is one row of a table.
type trial struct {
	name, against string
	setup
	load        load
	connections int // 256, if zero
}

const (
	ceiling     = "ceiling"
	peerNew     = "peer"
	shopNew     = "new orders"
	embeddedNew = "new orders, embedded Redis"
	millionNew  = "new orders, 1,000,000 stored"
	nextDoor    = "PostgreSQL next door"
	downNew     = "new orders, Redis down"
)

var (
	shop     = setup{}
	embedded = setup{redis: embeddedRedis}
	away     = setup{postgres: 1, roundTrip: 2 * time.Millisecond}
	peer     = setup{program: peerProgram}
)

func coreTrials() []trial {
	return []trial{
		{name: ceiling, program: ceilingProgram, load: orders{repeats: 1}},
		{name: peerNew, setup: peer, load: orders{}},
		{name: shopNew, against: peerNew, setup: shop, load: orders{}},
		{name: embeddedNew, against: peerNew, setup: embedded, load: orders{}},
		{name: millionNew, against: shopNew, million: true, load: orders{}},
		{name: "returning shoppers, 1,000,000 stored", against: shopNew, million: true, products: 24, load: orders{returning: true}},
		{name: nextDoor, against: shopNew, postgres: 1, load: orders{}},
		{name: "PostgreSQL 2 ms away", against: nextDoor, setup: away, load: orders{}},
		{name: "PostgreSQL 2 ms away, one connection", setup: away, load: orders{}, connections: 1},
		{name: downNew, against: shopNew, redis: downRedis, load: orders{}},
		{name: "new orders, Redis hung", against: shopNew, redis: hungRedis, load: orders{}},
		{name: "peer, one connection", setup: peer, load: orders{}, connections: 1},
		{name: "new orders, one connection", against: "peer, one connection", setup: shop, load: orders{}, connections: 1},
		{name: "peer, repeats", against: ceiling, setup: peer, load: orders{repeats: 1}},
		{name: "repeats", against: "peer, repeats", setup: shop, load: orders{repeats: 1}},
		{name: "catalogue page", against: ceiling, setup: shop, load: page("/")},
		{name: "cart page", against: ceiling, setup: shop, load: page("/cart")},
		{name: "checkout page", against: ceiling, setup: shop, load: page("/checkout")},
		{name: "order page", against: ceiling, setup: shop, load: page("/orders/")},
	}
}

func onceTrials() []trial {
	once := setup{program: onceProgram}
	return []trial{
		{name: peerNew, setup: peer, load: orders{}},
		{name: "once, new orders", against: peerNew, setup: once, load: orders{}},
		{name: "peer, repeats", setup: peer, load: orders{repeats: 1}},
		{name: "once, repeats", against: "peer, repeats", setup: once, load: orders{repeats: 1}},
		{name: "peer, one connection", setup: peer, load: orders{}, connections: 1},
		{name: "once, one connection", against: "peer, one connection", setup: once, load: orders{}, connections: 1},
	}
}

func wideTrials() []trial {
	return []trial{
		{name: shopNew, setup: shop, load: orders{}},
		{name: "one hot product", against: shopNew, setup: shop, load: orders{products: 1}},
		{name: "900 products", against: shopNew, products: 900, load: orders{products: 900}},
		{name: "peer, 50 lines", program: peerProgram, products: 900, load: orders{products: 900, lines: 50}},
		{name: "50 lines", against: "peer, 50 lines", products: 900, load: orders{products: 900, lines: 50}},
		{name: "every order a look-alike", against: shopNew, setup: shop, load: orders{products: 1, lookAlikes: true}},
		{name: "flash sale, 90% repeats or sold out", against: shopNew, setup: shop, load: orders{repeats: 0.45, soldOut: 0.45}},
		{name: "PostgreSQL, 2 instances", against: shopNew, postgres: 2, load: orders{}},
		{name: "no C compiler", against: shopNew, program: pureGoProgram, load: orders{}},
		{name: "my orders page", setup: shop, load: page("/orders")},
		{name: "catalogue page, 900 products", products: 900, load: page("/")},
	}
}

func schemeTrials() (trials []trial) {
	for _, scheme := range checkout.BuiltIn() {
		trials = append(trials, trial{name: scheme.Name, against: "none", scheme: scheme.Name, load: flow{}})
	}
	return trials
}

func soakTrials() []trial {
	return []trial{
		{name: "new orders", setup: embedded, load: orders{}},
		{name: "checkout views", setup: embedded, load: page("/checkout")},
	}
}
