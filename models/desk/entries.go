package desk

import (
	"slices"
	"strconv"
	"strings"

	"gorm.io/gorm"

	"oneorder/internal/input"
	"oneorder/models"
	"oneorder/models/db"
	"oneorder/models/desk/matchindex"
	"oneorder/models/desk/similar"
)

// entry is what the checker needs to know of an order.
type entry struct {
	matchindex.Entry
	profile  similar.Profile
	nameKey  uint64
	phone    string // one spelling for all ways to dial it
	repeatOf models.OrderID
	shopper  models.ShopperID
	account  models.ShopperID // that the shopper is, or is linked to; empty for a plain guest
	standing bool
	compared []comparison // with earlier orders, in this round
}

// newEntry leaves the products and the account to its caller.
func newEntry(o *models.Order) *entry {
	e := &entry{
		profile: similar.NewProfile(o.Name, o.Country, o.Address, o.Postcode),
		phone:   input.LoosePhone(o.PhoneKey), repeatOf: o.RepeatOf, shopper: o.ShopperID,
	}
	keys, phone := e.profile.Keys(), matchindex.KeyOf(e.phone)
	e.ID, e.PlacedAt, e.Signature, e.nameKey = o.ID, o.PlacedAt, e.profile.Signature(), keys.Name
	e.Keys = [...]matchindex.Key{
		matchindex.Customer:    matchindex.KeyOf(string(o.ShopperID)),
		matchindex.Phone:       phone,
		matchindex.PhoneName:   phone ^ matchindex.Key(keys.Name),
		matchindex.Door:        matchindex.Key(keys.Door),
		matchindex.Postcode:    matchindex.Key(keys.Postcode),
		matchindex.NameStreet:  matchindex.Key(keys.NameStreet),
		matchindex.NameNumbers: matchindex.Key(keys.NameNumbers),
	}
	e.Name, e.Phone = input.SearchName(o.Name), input.PhoneSpellings(o.PhoneKey, o.Phone)
	return e
}

func (e *entry) addProduct(sku string) {
	e.Products = append(e.Products, matchindex.Product(matchindex.KeyOf(sku)))
}

// readEntries returns the orders from first to last, oldest first.
func readEntries(q *gorm.DB, first, last models.OrderID) ([]*entry, error) {
	return scanEntries(q, "id BETWEEN $1 AND $2", int64(first), int64(last))
}

// standingEntries returns those of the orders that stand.
func standingEntries(q *gorm.DB, ids []models.OrderID) (map[models.OrderID]*entry, error) {
	return entriesByID(q, ids, models.Standing)
}

// entriesOf returns an entry for each of the orders, even if it has been cancelled since it was read.
func entriesOf(q *gorm.DB, orders []models.Order) (map[models.OrderID]*entry, error) {
	return entriesByID(q, models.IDsOf(orders), "TRUE")
}

func entriesByID(q *gorm.DB, ids []models.OrderID, condition string) (map[models.OrderID]*entry, error) {
	byID := make(map[models.OrderID]*entry, len(ids))
	for some := range slices.Chunk(ids, idsAtOnce) {
		list := make([]string, len(some))
		for i, id := range some {
			list[i] = strconv.FormatInt(int64(id), 10)
		}
		entries, err := scanEntries(q, "id IN ("+strings.Join(list, ",")+") AND "+condition)
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			byID[e.ID] = e
		}
	}
	return byID, nil
}

// scanEntries feeds the match index with every order that is placed, so it scans the rows by hand.
func scanEntries(q *gorm.DB, where string, values ...any) (entries []*entry, err error) {
	var o models.Order
	var standing bool
	var account, skus string
	err = db.Run(q, db.Bulk{
		SQL: `SELECT id, repeat_of, shopper_id, placed_at, name, phone, phone_key, country, address, postcode, ` + models.Standing + `,
				coalesce((SELECT account_id FROM guest_links WHERE guest_id = shopper_id),
					(SELECT accounts.id FROM accounts WHERE accounts.id = shopper_id), ''),
				(SELECT coalesce(string_agg(sku, '` + "\n" + `'), '') FROM order_lines WHERE order_id = orders.id)
			FROM orders WHERE ` + where + ` ORDER BY id`,
		Values: values,
		// The casts spare database/sql its slow way, through reflection, of filling a named type.
		Into: []any{(*int64)(&o.ID), (*int64)(&o.RepeatOf), (*string)(&o.ShopperID), (*int64)(&o.PlacedAt),
			&o.Name, &o.Phone, &o.PhoneKey, &o.Country, &o.Address, &o.Postcode, &standing, &account, &skus},
		Each: func() {
			e := newEntry(&o)
			e.standing, e.account = standing, models.ShopperID(account)
			for sku := range strings.SplitSeq(skus, "\n") {
				e.addProduct(sku)
			}
			entries = append(entries, e)
		},
	})
	return entries, err
}

// packEntries returns the full pages among the entries, of which next is the first order that is left out.
func packEntries(entries []*entry, next models.OrderID) []*matchindex.Page {
	toFile := make([]*matchindex.Entry, len(entries))
	for i, e := range entries {
		toFile[i] = &e.Entry
	}
	return matchindex.Pack(toFile, next)
}
