package matchindex

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"

	"oneorder/models"
	"oneorder/models/desk/similar"
)

// Key is a hash of something that two orders may share. Those that do are worth comparing. Zero is no key.
type Key uint32

// KeyOf hashes a text.
func KeyOf(text string) Key { return Key(xxhash.Sum64String(text)) }

// Kind is the place of a key in a record.
type Kind uint8

// The kinds of key. The last four are those of similar.Keys.
const (
	Customer Kind = iota
	Phone
	PhoneName // for one person among the many who share a phone
	Door
	Postcode
	NameStreet
	NameNumbers
	Kinds // how many there are
)

// Product is the hash of a SKU.
type Product uint32

// Record is what a scan can tell of an order without reading its row.
type Record struct {
	ID        models.OrderID
	Keys      [Kinds]Key
	Signature similar.Signature
}

// Where each part of a record starts, after its products. Numbers are in little-endian. The count of
// products comes last, because pages are read newest first.
const (
	signatureAt = 4 * int(Kinds)
	placeAt     = signatureAt + 16
	countAt     = placeAt + 2
	recordTail  = countAt + 2
)

func (r *Record) appendTo(page []byte, products []Product) []byte {
	for _, product := range products {
		page = binary.LittleEndian.AppendUint32(page, uint32(product))
	}
	for _, key := range r.Keys {
		page = binary.LittleEndian.AppendUint32(page, uint32(key))
	}
	page = binary.LittleEndian.AppendUint64(page, r.Signature.Name)
	page = binary.LittleEndian.AppendUint32(page, r.Signature.Words)
	page = binary.LittleEndian.AppendUint16(page, r.Signature.Numbers)
	page = binary.LittleEndian.AppendUint16(page, r.Signature.Postcode)
	page = binary.LittleEndian.AppendUint16(page, uint16(r.ID%pageSize))
	return binary.LittleEndian.AppendUint16(page, uint16(len(products)))
}

// tail is a stored record without its products.
type tail [recordTail]byte

// cutLast cuts the newest order off a page.
func cutLast(page []byte) (products []byte, t *tail, rest []byte) {
	tailAt := len(page) - recordTail
	t = (*tail)(page[tailAt:])
	start := tailAt - 4*int(binary.LittleEndian.Uint16(t[countAt:]))
	return page[start:tailAt], t, page[:start]
}

func (t *tail) key(kind Kind) Key { return Key(binary.LittleEndian.Uint32(t[4*kind:])) }

// unpack takes the lowest ID of the record's page.
func (t *tail) unpack(first models.OrderID) (r Record) {
	r.ID = first + models.OrderID(binary.LittleEndian.Uint16(t[placeAt:]))
	for kind := range Kinds {
		r.Keys[kind] = t.key(kind)
	}
	r.Signature = similar.Signature{
		Name: binary.LittleEndian.Uint64(t[signatureAt:]), Words: binary.LittleEndian.Uint32(t[signatureAt+8:]),
		Numbers: binary.LittleEndian.Uint16(t[signatureAt+12:]), Postcode: binary.LittleEndian.Uint16(t[signatureAt+14:]),
	}
	return r
}
