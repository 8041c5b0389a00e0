package models

import (
	"context"
	"errors"
	"slices"

	"gorm.io/gorm"
)

// The limits of a product. MaxProducts keeps the catalogue small enough to read whole.
const (
	MaxProducts    = 1000
	MaxSKU         = 32
	MaxProductName = 100
	MaxPriceCents  = 100_000_000
	MaxStock       = 1_000_000_000
)

// Why a product cannot be stored.
var (
	ErrSKUTaken      = errors.New("a product with this SKU exists already")
	ErrCatalogueFull = errors.New("the catalogue is full")
	ErrStale         = errors.New("someone else changed this since the page was shown")
	ErrSoldMeanwhile = errors.New("sales since the page was shown leave fewer units than this would remove")
)

// sameEdit recognises a form that is sent twice. Sales may have moved the stock in between.
func (p Product) sameEdit(other Product) bool {
	p.Stock, p.Position, p.Version = other.Stock, other.Position, other.Version
	p.Adjusted, p.Hidden = other.Adjusted, other.Hidden
	return p == other
}

// AddProduct puts a product at the end of the catalogue. The same one sent again does nothing.
func (s *Store) AddProduct(ctx context.Context, p Product) error {
	p.LastChange = p.Stock
	return s.DB.Write(ctx, "adding a product", func(tx *gorm.DB) error {
		var stored Product
		if err := tx.Limit(1).Find(&stored, "sku = ?", p.SKU).Error; err != nil || stored.sameEdit(p) {
			return err
		} else if stored.SKU != "" {
			return ErrSKUTaken
		}
		var positions []int
		if err := tx.Model(&Product{}).Pluck("position", &positions).Error; err != nil {
			return err
		} else if len(positions) >= MaxProducts {
			return ErrCatalogueFull
		}
		p.Position = slices.Max(append(positions, 0)) + 1
		return tx.Create(&p).Error
	})
}

// EditProduct stores an edit of the version p.Version, whose page showed shownStock. The stock moves
// by the difference that the agent made, so sales since then stay sold.
func (s *Store) EditProduct(ctx context.Context, p Product, shownStock int) error {
	p.LastChange = p.Stock - shownStock
	return s.DB.Write(ctx, "editing a product", func(tx *gorm.DB) error {
		var stored Product
		switch err := tx.Take(&stored, "sku = ?", p.SKU).Error; {
		case err != nil:
			return err
		case stored.Version == p.Version+1 && stored.sameEdit(p):
			return nil
		case stored.Version != p.Version:
			return ErrStale
		case stored.Stock+p.LastChange < 0:
			return ErrSoldMeanwhile
		}
		if p.Name != stored.Name || p.NameZh != stored.NameZh {
			if err := keepName(tx, stored); err != nil {
				return err
			}
		}
		p.Stock, p.Adjusted = stored.Stock+p.LastChange, stored.Adjusted+p.LastChange
		p.Position, p.Hidden, p.Version = stored.Position, stored.Hidden, p.Version+1
		return tx.Save(&p).Error
	})
}

// HideProduct takes a product off sale, or puts it back. It is no edit, so a form that is open stays valid.
func (s *Store) HideProduct(ctx context.Context, sku string, hidden bool) error {
	return s.DB.Write(ctx, "hiding or showing a product", func(tx *gorm.DB) error {
		return tx.Model(&Product{}).Where("sku = ?", sku).Update("hidden", hidden).Error
	})
}

// Rebased applies an edit of the product as it was shown to the product as it is now. What the agent
// left alone takes today's value, so saving again undoes nobody else's edit. A stock that they typed
// is their count of the shelf: sales since then come off it, but another agent's count is not added to it.
func (p Product) Rebased(shown, now Product) Product {
	if p.Name != shown.Name {
		now.Name = p.Name
	}
	if p.NameZh != shown.NameZh {
		now.NameZh = p.NameZh
	}
	if p.PriceCents != shown.PriceCents {
		now.PriceCents = p.PriceCents
	}
	if p.Stock != shown.Stock {
		sold := shown.Stock + (now.Adjusted - shown.Adjusted) - now.Stock
		now.Stock = max(0, p.Stock-sold)
	}
	return now
}
