package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"

	"oneorder/internal/testkit/servers"
)

// upgrade has an older build take a million orders, and times this build's first start on them.
func (c config) upgrade(r *rig) error {
	if c.Against == "" {
		return errors.New("the suite upgrade needs an older build: give it with --against")
	}
	r.binaries[otherProgram] = c.Against
	fmt.Println("\n| Database | Orders | Seconds until it sells | Seconds until the desk has caught up | Peak MB |\n|---|--:|--:|--:|--:|")
	for instances, database := range []string{"SQLite", "PostgreSQL"} {
		if !c.wants(database) {
			continue
		}
		err := r.with(setup{program: otherProgram, postgres: instances}, func(t *target) error { return t.timeUpgrade(r, database) })
		if err != nil {
			return fmt.Errorf("%s: %w", database, err)
		}
	}
	return nil
}

func (t *target) timeUpgrade(r *rig, database string) error {
	binary, err := r.binary(shopProgram)
	if err = cmp.Or(err, r.placeMillion(t)); err != nil {
		return err
	}
	t.instances[0].Stop(syscall.SIGTERM)
	before, err := t.count("SELECT count(*) FROM orders")
	if err != nil {
		return err
	}
	start := time.Now()
	if t.instances[0], err = t.group.Shop(binary, t.flags...); err != nil {
		return err
	}
	shop, selling := t.instances[0], time.Since(start)
	err = servers.Await(func() error {
		time.Sleep(100 * time.Millisecond)
		if !strings.Contains(shop.Output(), "has rebuilt its match index") {
			return errors.New("the desk has not caught up")
		}
		return nil
	})
	caughtUp := time.Since(start)
	fmt.Fprint(os.Stderr, shop.Output())
	if after, countErr := t.count("SELECT count(*) FROM orders"); after != before || err != nil {
		return cmp.Or(err, countErr, fmt.Errorf("%d orders became %d", before, after))
	}
	fmt.Printf("| %s | %d | %.1f | %.1f | %.0f |\n", database, before, selling.Seconds(), caughtUp.Seconds(), t.sum(megabytes("VmHWM")))
	return nil
}
