package models

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"oneorder/internal/input"
)

// List is one of the desk's standing lists of orders.
type List string

// The lists.
const (
	AllOrders List = ""
	ToShip    List = "ship"
	ToReturn  List = "return"
)

// ListOrders returns a page of one of the desk's lists.
func (s *Store) ListOrders(ctx context.Context, list List, before OrderID) (page OrderPage, err error) {
	where := "TRUE"
	switch list { // each condition is that of a partial index
	case ToShip:
		where = "status = 'placed'"
	case ToReturn:
		where = "status = 'shipped' AND duplicate_of <> 0"
	}
	err = s.read(ctx, func(db *gorm.DB) error {
		ids, err := newestIDs(db, before, where)
		if err == nil {
			page, err = loadPage(db, ids)
		}
		return err
	})
	return page, err
}

// Search finds orders by number, by any part of the name, or by phone in any spelling or its last digits.
func (s *Store) Search(ctx context.Context, typed string, before OrderID) (page OrderPage, err error) {
	if before == 0 {
		before = numberMask
	}
	table, key, texts := "directory_phones", "phone_key", input.PhoneEndings(typed)
	if texts == nil {
		table, key, texts = "directory_names", "name_key", []string{input.Fold(typed)}
	}
	if texts[0] == "" || !input.Readable(typed) {
		return page, nil
	}
	err = s.read(ctx, func(db *gorm.DB) error {
		var ids []OrderID
		for _, text := range texts {
			found, err := s.lookUp(db, table, key, text, before)
			if ids = append(ids, found...); err != nil {
				return err
			}
		}
		if id, ok := ParseNumber(typed); ok && id < before {
			exists, err := column[OrderID](db.Raw("SELECT id FROM orders WHERE id = ?", id))
			if err != nil {
				return err
			}
			ids = append(ids, exists...)
		}
		page, err = loadPage(db, ids)
		return err
	})
	return page, err
}

// lookUp reads the newest orders, and then only those whose page of the directory holds the text.
func (s *Store) lookUp(db *gorm.DB, table, key, text string, before OrderID) ([]OrderID, error) {
	checked, err := checkedUpTo(db)
	if err != nil {
		return nil, err
	}
	matches := fmt.Sprintf("%s(%s, ?) > 0 AND id >= ?", s.contains, key)
	nextPage := fmt.Sprintf("SELECT page FROM %s WHERE page < ? AND %s(entries, ?) > 0 ORDER BY page DESC LIMIT 1", table, s.contains)

	page := min(pageOf(checked+1), pageOf(before-1))
	var ids []OrderID
	for {
		more, err := newestIDs(db, before, matches, text, firstOf(page))
		if ids = append(ids, more...); err != nil || len(ids) > PageSize {
			return ids, err
		}
		pages, err := column[int64](db.Raw(nextPage, page, text))
		if err != nil || len(pages) == 0 {
			return ids, err
		}
		page, before = pages[0], firstOf(pages[0]+1)
	}
}
