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
func (s *Store) Cart(ctx context.Context, owner ShopperID) (Cart, error) {
	return s.DB.Get(ctx, "reading a cart", func(q *gorm.DB) (Cart, error) { return cartOf(q, owner) })
}

func cartOf(q *gorm.DB, owner ShopperID) (cart Cart, err error) {
	err = q.Find(&cart, "owner = ?", owner).Error
	if cart.Owner == "" {
		return NewCart(owner), err
	}
	return cart, err
}

// ChangeCart applies a change to the cart as it is stored, so two changes that overlap both count.
// The change runs under the write lock, in a commit that it shares with orders and other changes.
func (s *Store) ChangeCart(_ context.Context, owner ShopperID, change func(*Cart)) (Cart, error) {
	job := &job{owner: owner, change: change}
	err := s.enqueue(job)
	return job.cart, err
}

// ImportCart merges a cart that was kept in a cookie into the owner's, unless the cookie with this ID
// has been imported before.
func (s *Store) ImportCart(ctx context.Context, owner ShopperID, cookieID string, cart Cart) error {
	type cartImport struct{ CartID string }
	return s.DB.Write(ctx, "importing a cart", func(tx *gorm.DB) error {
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
	cart.ChangedAt = s.Now()
	return tx.Save(&cart).Error
}

func (s *Store) expireCarts(tx *gorm.DB) error {
	idle := tx.Model(&Cart{}).Select("owner").Where("changed_at < ?", s.Now().Add(-CartLifetime)).Limit(10_000)
	return tx.Where("owner IN (?)", idle).Delete(&Cart{}).Error
}
