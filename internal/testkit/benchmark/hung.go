package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"oneorder/internal/testkit/servers"
)

// watchHung watches a shop whose provider hangs: alone, with shoppers who keep pressing Pay, and alone again.
func (t *target) watchHung(r *rig, each time.Duration) error {
	fmt.Println("\n| Pressing Pay | MB after each fifth | Goroutines after each fifth | Most calls at once | Calls a second |\n|--:|---|---|--:|--:|")
	for _, shoppers := range []int{0, 256, 0} {
		ctx, leave := context.WithCancel(r.ctx)
		var pressing errgroup.Group
		for _, o := range t.unpaid[:shoppers] {
			pressing.Go(func() error { return o.keepPressing(ctx) })
		}
		row, err := t.sample(r, each)
		leave()
		if err = cmp.Or(err, pressing.Wait()); err != nil {
			return err
		}
		fmt.Printf("| %d | %s |\n", shoppers, row)
	}
	return nil
}

func (o cardOrder) keepPressing(ctx context.Context) error {
	for ctx.Err() == nil {
		if reply, err := o.app.Pay(ctx, o.number); ctx.Err() == nil && reply.Code != "provider-down" {
			return cmp.Or(err, fmt.Errorf("pressing Pay gave %s", reply.Body))
		}
	}
	return nil
}

func (t *target) sample(r *rig, duration time.Duration) (row string, err error) {
	if _, err := t.provider.SetMood(servers.Hung); err != nil { // it starts the count
		return "", err
	}
	start, memory, goroutines := time.Now(), make([]float64, 5), make([]int, 5)
	for i := range memory {
		time.Sleep(duration / 5)
		memory[i] = t.sum(megabytes("VmRSS"))
		if goroutines[i], err = t.goroutines(r.client); err != nil || r.ctx.Err() != nil {
			return "", cmp.Or(r.ctx.Err(), err)
		}
	}
	calls, err := t.provider.SetMood(servers.Hung)
	return fmt.Sprintf("%.0f | %d | %d | %.1f", memory, goroutines, calls.MostAtOnce, float64(calls.Begun)/time.Since(start).Seconds()), err
}

func (t *target) goroutines(client *http.Client) (int, error) {
	reply, err := client.Get("http://" + t.metrics + "/metrics")
	if err != nil {
		return 0, err
	}
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	match := regexp.MustCompile(`(?m)^go_goroutines (\d+)$`).FindSubmatch(text)
	if match == nil {
		return 0, cmp.Or(err, errors.New("the metrics do not count goroutines"))
	}
	return strconv.Atoi(string(match[1]))
}
