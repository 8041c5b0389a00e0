package models

import (
	"context"
	"time"

	"gorm.io/gorm"
)

// GuestLink ties a guest to the first account that was signed in from its browser.
type GuestLink struct {
	GuestID   ShopperID `gorm:"primaryKey"`
	AccountID ShopperID
	LapsesAt  Time // when to look whether the link is still needed; zero once it is known to be
}

// linkTrial is far longer than an order that the guest has sent can be on its way.
const linkTrial = 24 * time.Hour

// AdoptGuest links a guest to an account, which brings the guest's orders along, and moves the guest's
// cart into the account's. A guest is linked only to the first account that adopts it.
func (s *Store) AdoptGuest(ctx context.Context, account, guest ShopperID) error {
	return s.DB.Write(ctx, "linking a guest to an account", func(tx *gorm.DB) error {
		link := GuestLink{GuestID: guest}
		if err := tx.Attrs(GuestLink{AccountID: account, LapsesAt: s.Now().Add(linkTrial)}).FirstOrCreate(&link).Error; err != nil {
			return err
		}
		cart, err := cartOf(tx, guest)
		if err != nil || cart.ChangedAt == 0 {
			return err
		}
		if link.AccountID != account { // this account cannot order under that guest's ID
			cart.ID, cart.Shopper = NewRequestID(), account
		}
		if err := tx.Delete(&cart).Error; err != nil {
			return err
		}
		return s.mergeCart(tx, account, cart)
	})
}

// lapseLinks deletes the links that bring nothing to their account. Every sign-in from a new browser
// makes a link, and each of an account's links costs its orders a look-up.
func (s *Store) lapseLinks(tx *gorm.DB) error {
	var due []ShopperID
	err := tx.Model(&GuestLink{}).Where("lapses_at <> 0 AND lapses_at < ?", s.Now()).Limit(5000).Pluck("guest_id", &due).Error
	if err != nil || len(due) == 0 {
		return err
	}
	links := tx.Model(&GuestLink{}).Where("guest_id IN ? AND lapses_at <> 0", due).Session(&gorm.Session{})
	ordered := tx.Model(&Order{}).Select("1").Where("shopper_id = guest_id")
	if err := links.Where("EXISTS (?)", ordered).Update("lapses_at", 0).Error; err != nil {
		return err
	}
	mayOrder := tx.Model(&Cart{}).Select("1").Where("owner = account_id AND shopper = guest_id")
	if err := links.Where("NOT EXISTS (?)", mayOrder).Delete(&GuestLink{}).Error; err != nil {
		return err
	}
	return links.Update("lapses_at", s.Now().Add(linkTrial)).Error
}

// Owns reports whether the shopper's forms and orders are this customer's.
func (s *Store) Owns(ctx context.Context, c Customer, shopper ShopperID) (bool, error) {
	if c.ID == shopper || !c.Account {
		return c.ID == shopper && shopper != "", nil
	}
	return s.DB.Get(ctx, "reading a guest's link", func(q *gorm.DB) (bool, error) {
		found := q.Find(&GuestLink{}, "guest_id = ? AND account_id = ?", shopper, c.ID)
		return found.RowsAffected > 0, found.Error
	})
}

// owns narrows a query on orders to the customer's.
func (c Customer) owns(q *gorm.DB) *gorm.DB {
	if c.Account {
		return q.Where("shopper_id IN (SELECT guest_id FROM guest_links WHERE account_id = ? UNION ALL SELECT ?)", c.ID, c.ID)
	}
	return q.Where("shopper_id = ?", c.ID)
}
