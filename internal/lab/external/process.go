package external

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"oneorder/internal/shell"
)

const (
	startTimeouts = 3               // a shop may take this many times --timeout to start
	stopGrace     = 2 * time.Second // for a shop to end by itself, or a killed one to close its port
)

// process is the shop that --start runs.
type process struct {
	*network
	port       string // with its host
	killStrays func()
	running    *shell.Process
	started    bool // it has answered since it was last started
}

func listens(ctx context.Context, port string) bool {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	conn, err := dial(ctx, "tcp", port)
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

// answers takes any status for a yes. An open port is not enough: a shop may open it before its database.
func (p *process) answers(ctx context.Context) bool {
	address := p.orderAddress()
	probe := pageCall(&url.URL{Scheme: address.Scheme, Host: address.Host, Path: "/"}, 1)
	probe.method = http.MethodOptions
	_, err := p.send(ctx, p.newBrowser(), probe, false, nil)
	return err == nil
}

// start returns when the shop answers.
func (p *process) start(ctx context.Context) (err error) {
	defer func() { p.started = err == nil }()
	if listens(ctx, p.port) {
		return fmt.Errorf("%s is already in use, so --start would not be running the shop that answers there; stop that one first", p.port)
	}
	if p.running, err = shell.Start(p.Start); err != nil {
		return fmt.Errorf("--start: %w", err)
	}
	limit := startTimeouts * p.Timeout
	for began := time.Now(); !p.answers(ctx); {
		ended, err := p.running.Ended()
		switch waited := time.Since(began); {
		case err != nil:
			return fmt.Errorf("the --start command failed (%w): %s", err, p.output())
		case ended && waited > min(limit, longestLag): // it may have left the shop starting in the background
			return fmt.Errorf("the --start command ended, and nothing answers on %s; it printed: %s", p.port, p.output())
		case waited > limit:
			return fmt.Errorf("the --start command did not answer on %s within %s (%d times --timeout); it printed: %s", p.port, limit, startTimeouts, p.output())
		}
		if err := sleep(ctx, poll); err != nil {
			return err
		}
	}
	return nil
}

func (p *process) output() string {
	stdout, stderr := p.running.Output()
	return p.secrets.end(stdout + " " + stderr)
}

// kill gives the shop no chance to tidy up.
func (p *process) kill() {
	p.running.Kill()
	p.killStrays()
}

// restart first makes sure that the kill has reached the shop.
func (p *process) restart(ctx context.Context) error {
	for killed := time.Now(); listens(ctx, p.port); time.Sleep(poll) {
		if time.Since(killed) > stopGrace {
			return errors.New("the shop still listens after check killed --start; the command must run the shop itself, not through Docker or a service manager")
		}
	}
	return p.start(ctx)
}

func (p *process) stop() {
	if p.running != nil {
		p.running.Stop(stopGrace)
	}
}
