package matchindex

import (
	"database/sql"
	"iter"

	"gorm.io/gorm"

	"oneorder/models"
	"oneorder/models/db"
)

// Hit is a filed order that probably has a key which is sought.
type Hit struct {
	Key      Key
	Order    models.OrderID
	Products []Product
}

// sieve has one bit for each of a million slots. It is small enough to stay in the processor's cache,
// so a scan can turn nearly every key away without a look-up in a map.
type sieve [1 << 14]uint64

func (s *sieve) add(k Key)          { s[k>>50] |= 1 << (k >> 44 & 63) }
func (s *sieve) mayHold(k Key) bool { return s[k>>50]&(1<<(k>>44&63)) != 0 }

// Scan reads the pages before the given one, newest first, until they are older than since. For each
// few pages it calls found with the orders that have one of the keys and that wanted still accepts.
func Scan(q *gorm.DB, before int64, since models.Time, keys iter.Seq[Key], wanted func(Key) bool, found func([]Hit) error) error {
	sought := new(sieve)
	for key := range keys {
		sought.add(key)
	}
	for recent := true; recent; {
		var hits []Hit
		var newestAt models.Time
		var page sql.RawBytes
		recent = false
		err := db.Run(q, db.Bulk{
			SQL: "SELECT page, newest_at, clues FROM directory_clues WHERE page < $1 ORDER BY page DESC LIMIT 64", Values: []any{before},
			Into: []any{&before, &newestAt, &page},
			Each: func() { hits, recent = appendHits(hits, page, FirstOf(before), sought, wanted), newestAt >= since },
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

func appendHits(hits []Hit, page []byte, first models.OrderID, sought *sieve, wanted func(Key) bool) []Hit {
	for len(page) > 0 {
		var r record
		r, page = lastRecord(page)
		for i := range len(Entry{}.Keys) {
			if key := r.key(i); sought.mayHold(key) && wanted(key) {
				hits = append(hits, Hit{key, first + r.place(), r.products()})
			}
		}
	}
	return hits
}

// Texts is one of the tables that a search reads.
type Texts string

// The tables of texts.
const (
	Names  Texts = "directory_names"
	Phones Texts = "directory_phones"
)

// PageWith returns the newest page before the given one that holds the text.
func (t Texts) PageWith(q *gorm.DB, text string, before int64) (page int64, found bool, err error) {
	query := q.Table(string(t)).Select("page").Where("page < ? AND "+db.Contains(q, "entries", "?"), before, text).Order("page DESC").Limit(1).Scan(&page)
	return page, query.RowsAffected > 0, query.Error
}
