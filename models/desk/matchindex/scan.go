package matchindex

import (
	"database/sql"
	"encoding/binary"

	"gorm.io/gorm"

	"oneorder/models"
	"oneorder/models/db"
)

// pagesAtOnce is how many pages one query reads.
const pagesAtOnce = "64"

// Slot is a key together with a product. Suspects share both.
type Slot uint64

// SlotOf multiplies by an odd number, which loses nothing and makes the top bits depend on all the others.
func SlotOf(key Key, product Product) Slot {
	return (Slot(key)<<32 | Slot(product)) * 0x9e3779b97f4a7c15
}

// Sieve is a Bloom filter: a set of slots that may hold a few more than were added. It is small enough
// to stay in the processor's cache, so a scan can turn nearly every slot away without a look-up in a map.
type Sieve []uint64

// NewSieve returns an empty set with 32 bits for each slot that it is to hold.
func NewSieve(slots int) Sieve { return make(Sieve, 1+slots/2) }

// Add puts a slot into the set.
func (s Sieve) Add(slot Slot) { *s.word(slot) |= slot.bits() }

func (s Sieve) mayHold(slot Slot) bool { return *s.word(slot)&slot.bits() == slot.bits() }

// word scales the slot's top half to the length of the sieve, which is faster than dividing.
func (s Sieve) word(slot Slot) *uint64 { return &s[uint64(slot>>32)*uint64(len(s))>>32] }

func (s Slot) bits() uint64 { return 1<<(s>>38&63) | 1<<(s>>32&63) | 1<<(s>>26&63) }

// Hit is a filed order that has a slot which is sought.
type Hit struct {
	Slot Slot
	Record
}

// Scan reads the pages before the given one, newest first, until they are older than since. For each
// few pages it calls found with the orders that have a slot which passes the sieve and which wanted accepts.
func Scan(q *gorm.DB, before int64, since models.Time, sought Sieve, wanted func(Slot) bool, found func([]Hit) error) error {
	var hits []Hit
	for recent := true; recent; {
		var newestAt models.Time
		var page sql.RawBytes
		hits, recent = hits[:0], false
		err := db.Run(q, db.Bulk{
			SQL:    "SELECT page, newest_at, records FROM match_records WHERE page < $1 ORDER BY page DESC LIMIT " + pagesAtOnce,
			Values: []any{before}, Into: []any{&before, &newestAt, &page},
			Each: func() {
				if recent = newestAt >= since; recent {
					hits = appendHits(hits, page, FirstOf(before), sought, wanted)
				}
			},
		})
		if err != nil {
			return err
		}
		if err := found(hits); err != nil {
			return err
		}
	}
	return nil
}

func appendHits(hits []Hit, page []byte, first models.OrderID, sought Sieve, wanted func(Slot) bool) []Hit {
	for len(page) > 0 {
		products, record, rest := cutLast(page)
		for ; len(products) > 0; products = products[4:] {
			product := Product(binary.LittleEndian.Uint32(products))
			for kind := range Kinds {
				if slot := SlotOf(record.key(kind), product); sought.mayHold(slot) && wanted(slot) {
					hits = append(hits, Hit{slot, record.unpack(first)})
				}
			}
		}
		page = rest
	}
	return hits
}
