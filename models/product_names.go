package models

import (
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// FormerName is what a product was called for the orders up to LastOrder. A rename stores one row,
// so an order keeps its products' names and the writer has nothing more to store.
type FormerName struct {
	SKU          string
	LastOrder    OrderID
	Name, NameZh string
}

// keepName runs under the write lock, so every later order has a greater ID. If no order has come since
// the last rename, that row stays, for no order had the name in between.
func keepName(tx *gorm.DB, p Product) error {
	var last Order
	if err := tx.Select("id").Order("id DESC").Limit(1).Find(&last).Error; err != nil || last.ID == 0 {
		return err
	}
	return tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&FormerName{p.SKU, last.ID, p.Name, p.NameZh}).Error
}

// AsOrdered returns the catalogue in which Find gives each product the name that it had for this order.
func (c *Catalogue) AsOrdered(id OrderID) *Catalogue {
	then := *c
	then.order = id
	return &then
}

func (c *Catalogue) named(p Product) Product {
	if c.order == 0 {
		return p
	}
	names := c.formerNames[p.SKU]
	if i := slices.IndexFunc(names, func(n FormerName) bool { return c.order <= n.LastOrder }); i >= 0 {
		p.Name, p.NameZh = names[i].Name, names[i].NameZh
	}
	return p
}

// readFormerNames shares those of the last catalogue if no product has been edited since, so browsing stays one query.
func (c *Catalogue) readFormerNames(q *gorm.DB, last *Catalogue) error {
	for _, product := range c.All {
		c.edits += product.Version
	}
	if last != nil && last.edits == c.edits {
		c.formerNames = last.formerNames
		return nil
	}
	var names []FormerName
	err := q.Order("last_order").Find(&names).Error
	c.formerNames = map[string][]FormerName{}
	for _, name := range names {
		c.formerNames[name.SKU] = append(c.formerNames[name.SKU], name)
	}
	return err
}
