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
	products     []productHash
}

// A clue is the hash of a shopper, a phone or an address. Two orders that share a clue and a
// product may be duplicates. Both hashes are part of the stored format.
type (
	clue        uint64
	productHash uint32
)

func shopperClue(id ShopperID) clue { return clue(xxhash.Sum64String(string(id))) }

// clues are in the order of SameCustomer, SamePhone and SameAddress.
func (e *entry) clues() [3]clue {
	return [3]clue{shopperClue(e.shopper), clue(xxhash.Sum64String(e.PhoneKey)), clue(e.AddressKey)}
}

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
		func() {
			e.products = nil
			for sku := range strings.SplitSeq(skus, "\n") {
				e.products = append(e.products, productHash(xxhash.Sum64String(sku)))
			}
			entries = append(entries, e)
		},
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
		page.clues = e.appendRecord(page.clues)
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

// A record is an order on a page of clues, in little-endian: four bytes for each product, eight for
// each clue, and two each for its place on the page and its number of products. The length comes
// last because pages are read backwards.
type record []byte

const recordTail = 3*8 + 2 + 2

func (e *entry) appendRecord(page []byte) []byte {
	for _, product := range e.products {
		page = binary.LittleEndian.AppendUint32(page, uint32(product))
	}
	for _, c := range e.clues() {
		page = binary.LittleEndian.AppendUint64(page, uint64(c))
	}
	page = binary.LittleEndian.AppendUint16(page, uint16(e.id%directoryPageSize))
	return binary.LittleEndian.AppendUint16(page, uint16(len(e.products)))
}

// lastRecord cuts the newest order off a page.
func lastRecord(page []byte) (r record, rest []byte) {
	start := len(page) - recordTail - 4*int(binary.LittleEndian.Uint16(page[len(page)-2:]))
	return page[start:], page[:start]
}

func (r record) clue(i int) clue { return clue(binary.LittleEndian.Uint64(r[len(r)-recordTail+8*i:])) }
func (r record) place() OrderID  { return OrderID(binary.LittleEndian.Uint16(r[len(r)-4:])) }

func (r record) products() (products []productHash) {
	for at := 0; at < len(r)-recordTail; at += 4 {
		products = append(products, productHash(binary.LittleEndian.Uint32(r[at:])))
	}
	return products
}
