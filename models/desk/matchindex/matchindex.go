// Package matchindex is how the desk finds orders by phone, address or name.
//
// An ordinary index on any of these would write one random page of the database for every order, which
// costs more than the order itself. So each run of 512 orders is packed into one row, called a page,
// and a look-up reads the pages straight through. For a million orders that is a few megabytes.
//
//	order IDs     1 … 511    512 … 1023    1024 … 1535    1536 … 1600
//	              page 0     page 1        page 2         not filed yet: read from the orders table
//	                            │
//	         ┌──────────────────┼───────────────────────┐
//	directory_clues      directory_names       directory_phones
//	record, record, …    "ada\nben\n…"         "+4477…;+8613…;…"
//	   │
//	   ┌───────────────┬──────────┬───────┬─────────┬───────────────┬───────────────┐
//	   │ product …     │ customer │ phone │ address │ place on page │ product count │
//	   │ 4 bytes each  │ 8        │ 8     │ 8       │ 2             │ 2             │
//	   └───────────────┴──────────┴───────┴─────────┴───────────────┴───────────────┘
//
// The three tables are apart so that a scan reads only one. A page never changes, so it may name an
// order that has been cancelled since; whoever finds one asks the orders table. The layout and both
// hashes are part of the stored format.
package matchindex

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"
	"gorm.io/gorm"

	"oneorder/models"
	"oneorder/models/db"
)

const pageSize = 512

// PageOf returns the page that an order is filed on.
func PageOf(id models.OrderID) int64 { return int64(id) / pageSize }

// FirstOf returns the lowest ID that a page can hold.
func FirstOf(page int64) models.OrderID { return models.OrderID(page * pageSize) }

// Key is the hash of a customer, a phone or an address. Orders that share one may be duplicates.
type Key uint64

// KeyOf hashes a text.
func KeyOf(text string) Key { return Key(xxhash.Sum64String(text)) }

// Product is the hash of a SKU.
type Product uint32

// Entry is what the index keeps of an order.
type Entry struct {
	ID          models.OrderID
	PlacedAt    models.Time
	Keys        [3]Key // customer, phone and address
	Products    []Product
	Name, Phone string // for searching
}

// Page is ready to be stored.
type Page struct {
	number                 int64
	newestAt               models.Time
	records, names, phones []byte
}

// Pack files the entries, oldest first, that lie on pages before that of next, which are full.
func Pack(entries []*Entry, next models.OrderID) (pages []*Page) {
	var page *Page
	for _, e := range entries {
		if PageOf(e.ID) == PageOf(next) {
			break
		}
		if page == nil || page.number != PageOf(e.ID) {
			page = &Page{number: PageOf(e.ID)}
			pages = append(pages, page)
		}
		page.newestAt = max(page.newestAt, e.PlacedAt)
		page.names = append(append(page.names, e.Name...), '\n')
		page.phones = append(page.phones, e.Phone...)
		page.records = e.appendRecord(page.records)
	}
	return pages
}

// Store adds pages to the index.
func Store(tx *gorm.DB, pages []*Page) error {
	records := db.Bulk{Given: "page, newest_at, clues", SQL: "INSERT INTO directory_clues SELECT * FROM given"}
	names := db.Bulk{Given: "page, entries", SQL: "INSERT INTO " + string(Names) + " SELECT * FROM given"}
	phones := db.Bulk{Given: "page, entries", SQL: "INSERT INTO " + string(Phones) + " SELECT * FROM given"}
	for _, p := range pages {
		records.Values = append(records.Values, p.number, int64(p.newestAt), p.records)
		names.Values = append(names.Values, p.number, string(p.names))
		phones.Values = append(phones.Values, p.number, string(p.phones))
	}
	return db.Run(tx, records, names, phones)
}

// record is one order on a page, in little-endian. Its length comes last, because pages are read newest first.
type record []byte

const recordTail = 3*8 + 2 + 2

func (e *Entry) appendRecord(page []byte) []byte {
	for _, product := range e.Products {
		page = binary.LittleEndian.AppendUint32(page, uint32(product))
	}
	for _, key := range e.Keys {
		page = binary.LittleEndian.AppendUint64(page, uint64(key))
	}
	page = binary.LittleEndian.AppendUint16(page, uint16(e.ID%pageSize))
	return binary.LittleEndian.AppendUint16(page, uint16(len(e.Products)))
}

// lastRecord cuts the newest order off a page.
func lastRecord(page []byte) (r record, rest []byte) {
	start := len(page) - recordTail - 4*int(binary.LittleEndian.Uint16(page[len(page)-2:]))
	return page[start:], page[:start]
}

func (r record) key(i int) Key { return Key(binary.LittleEndian.Uint64(r[len(r)-recordTail+8*i:])) }

func (r record) place() models.OrderID {
	return models.OrderID(binary.LittleEndian.Uint16(r[len(r)-4:]))
}

func (r record) products() (products []Product) {
	for at := 0; at < len(r)-recordTail; at += 4 {
		products = append(products, Product(binary.LittleEndian.Uint32(r[at:])))
	}
	return products
}
