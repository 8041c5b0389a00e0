package models

import (
	"context"
	"errors"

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
	ErrSoldMeanwhile = errors.New("sales since the page was shown leave fewer units than this would remove")
)

func (p Product) describedAs(other Product) bool {
	return p.Name == other.Name && p.NameZh == other.NameZh && p.PriceCents == other.PriceCents && p.EditedBy == other.EditedBy
}

// AddProduct puts a product at the end of the catalogue. The same one sent again does nothing.
func (s *Store) AddProduct(ctx context.Context, p Product) error {
	return s.write(ctx, func(tx *gorm.DB) error {
		var stored Product
		if err := tx.Limit(1).Find(&stored, "sku = ?", p.SKU).Error; err != nil || stored.describedAs(p) {
			return err
		} else if stored.SKU != "" {
			return ErrSKUTaken
		}
		var count int
		if err := tx.Raw("SELECT count(*), coalesce(max(position), 0) + 1 FROM products").Row().Scan(&count, &p.Position); err != nil {
			return err
		} else if count >= MaxProducts {
			return ErrCatalogueFull
		}
		return tx.Create(&p).Error
	})
}

// EditProduct stores an edit of the version p.Version, whose page showed shownStock. The stock moves
// by the difference that the agent made, so sales since then stay sold.
func (s *Store) EditProduct(ctx context.Context, p Product, shownStock int) error {
	p.LastChange = p.Stock - shownStock
	return s.write(ctx, func(tx *gorm.DB) error {
		var stored Product
		switch err := tx.Take(&stored, "sku = ?", p.SKU).Error; {
		case err != nil:
			return err
		case stored.Version == p.Version+1 && stored.describedAs(p) && stored.LastChange == p.LastChange:
			return nil
		case stored.Version != p.Version:
			return ErrStale
		case stored.Stock+p.LastChange < 0:
			return ErrSoldMeanwhile
		}
		p.Stock, p.Position, p.Version = stored.Stock+p.LastChange, stored.Position, p.Version+1
		return tx.Save(&p).Error
	})
}
