package models

import (
	"crypto/rand"
	"encoding/base32"
	"encoding/binary"
	"time"
)

// ShopperID names a guest browser, a guest token or an account. On an order it never changes.
type ShopperID string

// NewShopperID needs no database: 72 random bits keep it unique. It starts with the time, so that
// the orders of recent shoppers share index pages and a commit writes few of them.
func NewShopperID(now time.Time) ShopperID {
	var id [15]byte
	binary.BigEndian.PutUint64(id[:], uint64(now.UnixMilli())<<16)
	_, _ = rand.Read(id[6:]) // it never fails
	return ShopperID(base32.HexEncoding.EncodeToString(id[:]))
}

// Customer is whoever is asking. An account owns its orders and those of the guests linked to it.
// A guest owns only its own, also once linked: the link works one way.
type Customer struct {
	ID      ShopperID
	Account bool
}
