package models

import (
	"encoding/binary"
	"strings"

	"github.com/cespare/xxhash/v2"
	"gorm.io/gorm"
)

// The directory is how the desk finds orders by phone, address or name. An index on any of these
// would dirty one random page for every order placed, which costs more than the order itself. So
// the checker files each run of 512 orders as one row, and a look-up reads those rows straight
// through: some megabytes for a million orders. The newest orders, short of a page, are read directly.
const directoryPageSize = 512

func pageOf(id OrderID) int64    { return int64(id) / directoryPageSize }
func firstOf(page int64) OrderID { return OrderID(page * directoryPageSize) }

// entry is what the checker needs to know of an order.
type entry struct {
	Keys
	id, repeatOf OrderID
	shopper      ShopperID
	account      ShopperID // that the shopper is, or is linked to; empty for a plain guest
	placedAt     Time
	standing     bool
	skus         []string
}

// A clue is the hash of a product together with a shopper, a phone or an address. Two orders that
// share one may be duplicates. Its low bits are free: stored, they hold the order's place on its page.
// The hash is part of the stored format.
type clue uint64

const placeBits = directoryPageSize - 1

// clues calls got with each clue of the order, as if any of these shoppers had placed it.
func (e *entry) clues(shoppers []ShopperID, got func(clue, Reasons)) {
	phone := xxhash.Sum64String(e.PhoneKey)
	for _, sku := range e.skus {
		product := xxhash.Sum64String(sku)
		for _, shopper := range shoppers {
			got(newClue(product, xxhash.Sum64String(string(shopper))), SameCustomer)
		}
		got(newClue(product, phone), SamePhone)
		got(newClue(product, uint64(e.AddressKey)), SameAddress)
	}
}

func (e *entry) ownClues(got func(clue, Reasons)) { e.clues([]ShopperID{e.shopper}, got) }

func newClue(product, key uint64) clue { return clue(product^key) &^ placeBits }

// readEntries returns the orders from first to last, oldest first.
func readEntries(db *gorm.DB, first, last OrderID) ([]entry, error) {
	entries := make([]entry, 0, min(last-first+1, checkRound))
	var e entry
	var skus string
	err := eachRow(db.Raw(`SELECT id, repeat_of, shopper_id, placed_at, `+standing+`, name_key, phone_key, address_key,
			coalesce((SELECT account_id FROM guest_links WHERE guest_id = shopper_id),
				(SELECT accounts.id FROM accounts WHERE accounts.id = shopper_id), ''),
			(SELECT coalesce(string_agg(sku, ?), '') FROM order_lines WHERE order_id = orders.id)
		FROM orders WHERE id BETWEEN ? AND ? ORDER BY id`, "\n", first, last),
		func() { e.skus = strings.Split(skus, "\n"); entries = append(entries, e) },
		&e.id, &e.repeatOf, &e.shopper, &e.placedAt, &e.standing, &e.NameKey, &e.PhoneKey, &e.AddressKey, &e.account, &skus)
	return entries, err
}

type directoryPage struct {
	number        int64
	newestAt      Time
	clues         []byte
	names, phones []byte
}

// fullPages files the entries that lie before the page of next, the first ID still to be checked.
func fullPages(entries []entry, next OrderID) (pages []*directoryPage) {
	var page *directoryPage
	for i := range entries {
		e := &entries[i]
		if pageOf(e.id) == pageOf(next) {
			break
		}
		if page == nil || page.number != pageOf(e.id) {
			page = &directoryPage{number: pageOf(e.id)}
			pages = append(pages, page)
		}
		page.newestAt = max(page.newestAt, e.placedAt)
		page.names = append(append(page.names, e.NameKey...), '\n')
		page.phones = append(page.phones, e.PhoneKey...)
		e.ownClues(func(c clue, _ Reasons) {
			page.clues = binary.LittleEndian.AppendUint64(page.clues, uint64(c)|uint64(e.id)&placeBits)
		})
	}
	return pages
}

func storePages(tx *gorm.DB, pages []*directoryPage) error {
	for _, p := range pages {
		if err := tx.Exec("INSERT INTO directory_clues VALUES (?, ?, ?)", p.number, p.newestAt, p.clues).Error; err != nil {
			return err
		}
		if err := tx.Exec("INSERT INTO directory_names VALUES (?, ?)", p.number, string(p.names)).Error; err != nil {
			return err
		}
		if err := tx.Exec("INSERT INTO directory_phones VALUES (?, ?)", p.number, string(p.phones)).Error; err != nil {
			return err
		}
	}
	return nil
}

// each calls got with the clues on the page and their orders, newest first.
func (p *directoryPage) each(got func(clue, OrderID)) {
	for i := len(p.clues) - 8; i >= 0; i -= 8 {
		stored := binary.LittleEndian.Uint64(p.clues[i:])
		got(clue(stored&^placeBits), firstOf(p.number)+OrderID(stored&placeBits))
	}
}
