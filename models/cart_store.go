package models

import (
	"context"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// CartLifetime is how long a cart lasts with no change.
const CartLifetime = 90 * 24 * time.Hour

// Cart returns a customer's cart, or a new one.
func (s *Store) Cart(ctx context.Context, owner ShopperID) (cart Cart, err error) {
	err = s.read(ctx, func(db *gorm.DB) error {
		cart, err = cartOf(db, owner)
		return err
	})
	return cart, err
}

func cartOf(db *gorm.DB, owner ShopperID) (Cart, error) {
	cart := NewCart(owner)
	err := eachRow(db.Raw("SELECT "+cartColumns+" FROM carts WHERE owner = ?", string(owner)), func() {}, cart.fields()...)
	return cart, err
}

const cartColumns = "owner, id, shopper, lines, typing, presses, last_order, changed_at"

func (c *Cart) fields() []any {
	return []any{&c.Owner, &c.ID, &c.Shopper, &c.Lines, &c.Typing, &c.Presses, &c.LastOrder, &c.ChangedAt}
}

// ChangeCart applies a change to the cart as it is stored, so two changes that overlap both count.
// The change runs under the write lock, in a commit that it shares with orders and other changes.
func (s *Store) ChangeCart(_ context.Context, owner ShopperID, change func(*Cart)) (Cart, error) {
	job := &job{owner: owner, change: change}
	err := s.enqueue(job)
	return job.cart, err
}

// AdoptGuest links a guest to an account, which brings the guest's orders along, and moves the guest's
// cart into the account's. A guest is linked only to the first account that adopts it.
func (s *Store) AdoptGuest(ctx context.Context, account, guest ShopperID) error {
	return s.write(ctx, func(tx *gorm.DB) error {
		link := GuestLink{GuestID: guest}
		if err := tx.Attrs(GuestLink{AccountID: account}).FirstOrCreate(&link).Error; err != nil {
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

// ImportCart merges a cart that was kept in a cookie into the owner's, unless the cookie with this ID
// has been imported before.
func (s *Store) ImportCart(ctx context.Context, owner ShopperID, cookieID string, cart Cart) error {
	type cartImport struct{ CartID string }
	return s.write(ctx, func(tx *gorm.DB) error {
		first := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&cartImport{cookieID})
		if first.Error != nil || first.RowsAffected == 0 {
			return first.Error
		}
		return s.mergeCart(tx, owner, cart)
	})
}

func (s *Store) mergeCart(tx *gorm.DB, owner ShopperID, other Cart) error {
	cart, err := cartOf(tx, owner)
	if err != nil {
		return err
	}
	cart.absorb(other)
	cart.ChangedAt = s.now()
	return tx.Save(&cart).Error
}

// ExpireCarts deletes idle carts, a bounded number at a time so that no order waits long behind it.
func (s *Store) ExpireCarts(ctx context.Context) error {
	return s.write(ctx, func(tx *gorm.DB) error {
		idle := tx.Model(Cart{}).Select("owner").Where("changed_at < ?", s.now().add(-CartLifetime)).Limit(10_000)
		return tx.Where("owner IN (?)", idle).Delete(Cart{}).Error
	})
}
