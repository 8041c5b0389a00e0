package main

import (
	"cmp"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"oneorder/internal/clock"
	"oneorder/internal/testkit/madeup"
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
		if err := r.placeMillion(t); err != nil {
			return err
		}
		var guests string
		err = t.db.QueryRow("SELECT string_agg(shopper_id, ' ' ORDER BY random()) FROM orders WHERE id % 3 = 0").Scan(&guests)
		for guest := range strings.FieldsSeq(guests) {
			r.people.stored = append(r.people.stored, models.ShopperID(guest))
		}
		if err := cmp.Or(err, t.db.Close()); err != nil {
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

func (r *rig) placeMillion(t *target) (err error) {
	for stored := 0; stored < 1_000_000; {
		if _, err := r.drive(t, trial{load: orders{}}, 4*time.Second); err != nil {
			return err
		}
		if stored, err = t.count("SELECT count(*) FROM orders"); err != nil {
			return err
		}
	}
	return t.awaitDesk()
}

// fillMillion writes the orders straight into PostgreSQL, where the API would take minutes. It waits
// until the running shop's desk has checked them.
func (r *rig) fillMillion(t *target, url string) error {
	store, err := models.Open(r.ctx, models.Options{URL: url, Clock: new(clock.Wall), Log: slog.Default()})
	if err != nil {
		return err
	}
	defer store.Close()
	earlier := r.people.count
	r.people.count += 1_000_000
	if err := madeup.Fill(r.ctx, store, 1, 1_000_000, func(id models.OrderID) int { return earlier + int(id) }); err != nil {
		return err
	}
	if _, err := t.db.Exec("VACUUM ANALYZE"); err != nil { // as PostgreSQL would soon do by itself
		return err
	}
	for range 24 { // two minutes
		if err = t.awaitDesk(); err == nil {
			break
		}
	}
	return err
}
