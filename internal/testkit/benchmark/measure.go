package main

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"oneorder/internal/testkit/servers"
)

//go:embed wrk.lua
var wrkScript string

type figures struct {
	rate              float64   // a second
	p50, p99, longest float64   // ms
	cpu               float64   // µs of the server's own processes for each request
	peak              float64   // MB
	memory            []float64 // MB after each fifth of the run
}

// outcome is what wrk.lua prints.
type outcome struct {
	Seconds, P50, P99, Longest                float64
	Sent, Answered, Refused, Failed, Finished int
}

func (r *rig) measure(tr trial, duration time.Duration) (f figures, err error) {
	err = r.with(tr.setup, func(t *target) (err error) {
		if f, err = r.drive(t, tr, duration); err != nil {
			return err
		}
		return t.awaitDesk()
	})
	return f, err
}

// drive runs one wrk for each instance, and then holds the rows against the answers.
func (r *rig) drive(t *target, tr trial, duration time.Duration) (f figures, err error) {
	plans := make([]plan, len(t.instances))
	for i := range plans {
		if plans[i], err = writePlan(t, tr.load, duration); err != nil {
			return f, err
		}
		defer os.Remove(plans[i].file)
	}
	rowsBefore, err := t.count("SELECT count(*) FROM orders")
	if err = cmp.Or(err, t.awaitDesk()); err != nil {
		return f, err
	}
	logBefore, cpuBefore := t.logWritten(), t.sum(cpuSeconds)

	outcomes := make([]outcome, len(plans))
	var wrks errgroup.Group
	for i, p := range plans {
		wrks.Go(func() error {
			return r.wrk(t.instances[i], p, cmp.Or(tr.connections, 256)/len(plans), duration, &outcomes[i])
		})
	}
	for range 5 {
		select {
		case <-time.After(duration / 5):
		case <-r.ctx.Done():
		}
		f.memory = append(f.memory, t.sum(megabytes("VmRSS")))
	}
	if err := wrks.Wait(); err != nil {
		return f, err
	}

	var done, least, most int
	for i, o := range outcomes {
		p := plans[i]
		if o.Failed > 0 || o.Refused > p.among(o.Sent, p.refused) || !p.cycles && o.Sent > p.requests {
			return f, fmt.Errorf("unexpected answers, or too few requests prepared: %+v\n%s", o, t.instances[i].Output())
		}
		count, unanswered := cmp.Or(o.Finished, o.Answered), o.Sent-o.Answered
		done, f.rate = done+count, f.rate+float64(count)/o.Seconds
		f.p50, f.p99, f.longest = max(f.p50, o.P50/1000), max(f.p99, o.P99/1000), max(f.longest, o.Longest/1000)
		placed := p.among(o.Sent, p.placed) + o.Finished
		least, most = least+placed-unanswered, most+placed
		if o.Finished > 0 { // a flow that was cut off may have ordered
			most += 2 * cmp.Or(tr.connections, 256)
		}
	}
	f.cpu, f.peak = (t.sum(cpuSeconds)-cpuBefore)*1e6/float64(done), t.sum(megabytes("VmHWM"))

	rows, err := t.count("SELECT count(*) FROM orders")
	if rows -= rowsBefore; err == nil && (rows < least || rows > most) {
		return f, fmt.Errorf("%d orders were made; the answers allow %d to %d", rows, least, most)
	} else if most == 0 && t.logWritten() != logBefore {
		return f, errors.New("a load with no new order wrote to the database")
	}
	return f, err
}

func (r *rig) wrk(instance *servers.Process, p plan, connections int, duration time.Duration, into *outcome) error {
	script := p.file + ".lua"
	if err := os.WriteFile(script, []byte(wrkScript), 0o600); err != nil {
		return err
	}
	output, err := exec.CommandContext(r.ctx, "wrk", "-t1", fmt.Sprint("-c", connections), fmt.Sprint("-d", duration.Seconds()),
		"--timeout", "60", "-s", script, instance.URL(), "--", p.file, strconv.FormatBool(p.flow)).CombinedOutput()
	_, summary, found := strings.Cut(string(output), "outcome ")
	if err != nil || !found {
		return errors.Join(fmt.Errorf("wrk: %s", output), err)
	}
	return json.Unmarshal([]byte(summary), into)
}

// logWritten is when SQLite last wrote.
func (t *target) logWritten() time.Time {
	if info, err := os.Stat(filepath.Join(t.data, "shop.db-wal")); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

func (t *target) sum(of func(proc string) float64) (total float64) {
	for _, instance := range t.instances {
		total += of(fmt.Sprint("/proc/", instance.PID()))
	}
	return total
}

func cpuSeconds(proc string) float64 {
	stat, _ := os.ReadFile(proc + "/stat")
	var user, system float64 // in hundredths
	if fields := strings.Fields(string(stat)); len(fields) > 14 {
		_, _ = fmt.Sscan(fields[13]+" "+fields[14], &user, &system)
	}
	return (user + system) / 100
}

func megabytes(field string) func(proc string) float64 {
	return func(proc string) (kilobytes float64) {
		status, _ := os.ReadFile(proc + "/status")
		if match := regexp.MustCompile(field + `:\s*(\d+)`).FindSubmatch(status); match != nil {
			kilobytes, _ = strconv.ParseFloat(string(match[1]), 64)
		}
		return kilobytes / 1024
	}
}
