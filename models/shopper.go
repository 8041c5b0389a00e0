package models

import (
	"context"
	"crypto/rand"
	"encoding/base32"
	"encoding/binary"
	"slices"
	"time"

	"gorm.io/gorm"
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

// GuestLink ties a guest to the first account that was signed in from its browser.
type GuestLink struct {
	GuestID   ShopperID `gorm:"primaryKey"`
	AccountID ShopperID
}

// Owns reports whether the shopper's carts, forms and orders are this customer's.
func (s *Store) Owns(ctx context.Context, c Customer, shopper ShopperID) (owns bool, err error) {
	if c.ID == shopper || !c.Account {
		return c.ID == shopper && shopper != "", nil
	}
	err = s.read(ctx, func(db *gorm.DB) error {
		shoppers, err := c.shoppers(db)
		owns = slices.Contains(shoppers, shopper)
		return err
	})
	return owns, err
}

func (c Customer) shoppers(db *gorm.DB) ([]ShopperID, error) {
	var guests []ShopperID
	if c.Account {
		if err := db.Model(GuestLink{}).Where("account_id = ?", c.ID).Pluck("guest_id", &guests).Error; err != nil {
			return nil, err
		}
	}
	return append(guests, c.ID), nil
}
