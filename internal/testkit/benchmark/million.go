package main

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"oneorder/models"
)

// copyMillion places the orders through the API the first time. So they all lie within the desk's
// 48 hours, which is its worst case.
func (r *rig) copyMillion(to string) error {
	if r.million == "" {
		t, err := r.start(shop)
		if err != nil {
			return err
		}
		defer t.close()
		for stored := 0; stored < 1_000_000; {
			if _, err := r.drive(t, trial{load: orders{}}, 4*time.Second); err != nil {
				return err
			}
			if stored, err = t.count("SELECT count(*) FROM orders"); err != nil {
				return err
			}
		}
		var guests string
		err = t.db.QueryRow("SELECT string_agg(shopper_id, ' ') FROM orders WHERE id % 10 = 0").Scan(&guests)
		for guest := range strings.FieldsSeq(guests) {
			r.people.stored = append(r.people.stored, models.ShopperID(guest))
		}
		if err := cmp.Or(err, t.awaitDesk(), t.db.Close()); err != nil {
			return err
		}
		t.instances[0].Stop(syscall.SIGTERM)
		r.million = filepath.Join(r.Dir, "million")
		if err := os.Rename(t.data, r.million); err != nil {
			return err
		}
	}
	defer syscall.Sync() // or the trial's first fsync would pay for the copy
	return os.CopyFS(to, os.DirFS(r.million))
}
