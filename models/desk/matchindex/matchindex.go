// Package matchindex is how the desk finds orders by customer, phone, name or address.
//
// An ordinary index on any of these would write one random page of the database for every order, which
// costs more than the order itself. So each run of 512 orders is packed into one row, called a page,
// and a look-up reads the pages straight through. A million orders take 52 MB of records.
//
//	order IDs     1 … 511    512 … 1023    1024 … 1535    1536 … 1600
//	              page 0     page 1        page 2         not filed yet: read from the orders table
//	                            │
//	         ┌──────────────────┼───────────────────────┐
//	match_records        match_names           match_phones
//	record, record, …    "ada\nben\n…"         "+4477…;\n+8613…;\n…"      one line for each ID
//	   │
//	   ┌───────────────┬──────────────┬───────────┬───────────────┬───────────────┐
//	   │ product …     │ seven keys   │ signature │ place on page │ product count │
//	   │ 4 bytes each  │ 4 bytes each │ 16        │ 2             │ 2             │
//	   └───────────────┴──────────────┴───────────┴───────────────┴───────────────┘
//
// The three tables are apart so that a scan reads only one. A page never changes, so it may name an
// order that has been cancelled since, and two keys may collide. Whoever finds an order asks the orders table.
//
// The layout and the hashes are part of the stored format. A migration that changes them only has to
// empty the tables, and the desk files the orders again.
package matchindex

import (
	"gorm.io/gorm"

	"oneorder/models"
	"oneorder/models/db"
)

const pageSize = 512

// PageOf returns the page that an order is filed on.
func PageOf(id models.OrderID) int64 { return int64(id) / pageSize }

// FirstOf returns the lowest ID that a page can hold.
func FirstOf(page int64) models.OrderID { return models.OrderID(page * pageSize) }

// Entry is what the index keeps of an order.
type Entry struct {
	Record
	PlacedAt    models.Time
	Products    []Product
	Name, Phone string // for searching; neither may hold a line break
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
	var line models.OrderID // whose line of text comes next
	for _, e := range entries {
		if PageOf(e.ID) == PageOf(next) {
			break
		}
		if page == nil || page.number != PageOf(e.ID) {
			page, line = newPage(PageOf(e.ID)), FirstOf(PageOf(e.ID))
			pages = append(pages, page)
		}
		for ; line < e.ID; line++ { // an ID that no order has gets an empty line
			page.names, page.phones = append(page.names, '\n'), append(page.phones, '\n')
		}
		page.names, page.phones = append(page.names, e.Name...), append(page.phones, e.Phone...)
		page.records = e.appendTo(page.records, e.Products)
		page.newestAt = max(page.newestAt, e.PlacedAt)
	}
	return pages
}

func newPage(number int64) *Page {
	const usualLine, usualRecord = 16, recordTail + 4
	return &Page{
		number: number, records: make([]byte, 0, pageSize*usualRecord),
		names: make([]byte, 0, pageSize*usualLine), phones: make([]byte, 0, pageSize*usualLine),
	}
}

// Store adds pages to the index. It skips those that another instance has added, which are the same.
func Store(tx *gorm.DB, pages []*Page) error {
	// Without a WHERE, SQLite would take ON for the start of a join's condition.
	const rows = " SELECT * FROM given WHERE TRUE ON CONFLICT DO NOTHING"
	records := db.Bulk{Given: "page, newest_at, records", SQL: "INSERT INTO match_records" + rows}
	names := db.Bulk{Given: "page, lines", SQL: "INSERT INTO " + string(Names) + rows}
	phones := db.Bulk{Given: "page, lines", SQL: "INSERT INTO " + string(Phones) + rows}
	for _, p := range pages {
		records.Values = append(records.Values, p.number, int64(p.newestAt), p.records)
		names.Values = append(names.Values, p.number, p.names)
		phones.Values = append(phones.Values, p.number, p.phones)
	}
	return db.Run(tx, records, names, phones)
}

// End returns the page after the last one that is filed. Every order before that page is in the index.
func End(q *gorm.DB) (page int64, err error) {
	err = db.Run(q, db.Bulk{SQL: "SELECT coalesce(max(page) + 1, 0) FROM match_records", Into: []any{&page}})
	return page, err
}
