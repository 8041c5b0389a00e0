package models

import (
	"context"
	"slices"

	"gorm.io/gorm"
)

// Product is something for sale.
type Product struct {
	SKU        string `gorm:"primaryKey"`
	Name       string
	NameZh     string
	PriceCents int64
	Stock      int
	Position   int
	Version    int // counts edits by staff, not sales
	EditedBy   Actor
	LastChange int // to the stock, by the last edit
	Adjusted   int // the sum of all edits of the stock, which tells them from sales
	Hidden     bool
}

// Catalogue is every product at one moment. It is shared between requests, so it must not be changed.
type Catalogue struct {
	Products []Product // those for sale
	All      []Product // with the hidden ones
	bySKU    map[string]int

	formerNames map[string][]FormerName // by SKU, oldest first
	edits       int                     // the sum of the products' versions
	order       OrderID                 // see AsOrdered
}

// Find returns the product, or one that has only the SKU. A hidden product is not for sale, but keeps its name.
func (c *Catalogue) Find(sku string) (product Product, forSale bool) {
	product, exists := c.Stored(sku)
	return product, exists && !product.Hidden
}

// Stored is Find for staff, to whom a hidden product still exists.
func (c *Catalogue) Stored(sku string) (product Product, exists bool) {
	if i, ok := c.bySKU[sku]; ok {
		return c.named(c.All[i]), true
	}
	return Product{SKU: sku}, false
}

// Price returns the lines at today's prices, without those whose product is gone.
func (c *Catalogue) Price(lines Lines) Lines {
	priced := make(Lines, 0, len(lines))
	for _, line := range lines {
		if product, ok := c.Find(line.SKU); ok {
			line.PriceCents = product.PriceCents
			priced = append(priced, line)
		}
	}
	return priced
}

// InStock returns the lines cut down to what is in stock.
func (c *Catalogue) InStock(lines Lines) Lines {
	var left Lines
	for _, line := range lines {
		if product, forSale := c.Find(line.SKU); forSale && product.Stock > 0 {
			line.Quantity = min(line.Quantity, product.Stock)
			left = append(left, line)
		}
	}
	return left
}

// Short reports whether any line asks for more than is in stock.
func (c *Catalogue) Short(lines Lines) bool { return c.InStock(lines).Units() < lines.Units() }

type browsing struct {
	catalogue *Catalogue
	err       error
}

// Catalogue is never stale: callers share a query, but only one that began after they asked.
func (s *Store) Catalogue() (*Catalogue, error) {
	var b browsing
	if err := s.browsers.Do(&b); err != nil {
		return nil, err
	}
	return b.catalogue, b.err
}

// LastCatalogue never fails, so a form can be drawn again while the database is down.
func (s *Store) LastCatalogue() *Catalogue {
	if s.catalogue.Load() == nil {
		_, _ = s.Catalogue() // this instance has only just started
	}
	if last := s.catalogue.Load(); last != nil {
		return last
	}
	return new(Catalogue)
}

func (s *Store) readCatalogue(waiting []*browsing) {
	c := &Catalogue{bySKU: map[string]int{}}
	err := s.DB.Read(context.Background(), "reading the catalogue", func(q *gorm.DB) error {
		if err := q.Order("position, sku").Find(&c.All).Error; err != nil {
			return err
		}
		return c.readFormerNames(q, s.catalogue.Load())
	})
	for i, product := range c.All {
		c.bySKU[product.SKU] = i
	}
	c.Products = slices.DeleteFunc(slices.Clone(c.All), func(p Product) bool { return p.Hidden })
	if err == nil {
		s.catalogue.Store(c)
	}
	for _, b := range waiting {
		b.catalogue, b.err = c, err
	}
}
