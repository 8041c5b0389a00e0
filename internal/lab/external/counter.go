package external

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"oneorder/internal/shell"
)

const (
	poll        = 40 * time.Millisecond
	longestLag  = 5 * time.Second         // from a shop's answer to its save
	shortestLag = 200 * time.Millisecond  // is allowed even to a shop that has always saved before it answered
	missingWait = 1500 * time.Millisecond // is added before an order is called lost
)

// counter runs --count, and refuses a count that the orders sent cannot explain.
type counter struct {
	command string
	timeout time.Duration
	secrets *secrets

	last  int           // the latest count
	asked time.Time     // when it was asked for
	start int           // the count when the scenario began
	sent  int           // the requests since then that could have ordered
	lag   time.Duration // the longest that an order has been seen to follow its answer
}

// orders is how many the scenario has made, as of the latest count.
func (c *counter) orders() int { return c.last - c.start }

// begin starts a scenario's count at zero.
func (c *counter) begin() { c.start, c.sent = c.last, 0 }

func (c *counter) read(ctx context.Context) error {
	c.asked = time.Now()
	n, err := c.run(ctx)
	switch {
	case err != nil:
		return err
	case n < c.last:
		return fmt.Errorf("the count fell from %d to %d; --count must print the number of all orders, and nothing may delete one", c.last, n)
	case n > c.start && c.sent == 0:
		return fmt.Errorf("the count rose from %d to %d while check sent no order, so no verdict can be trusted; "+
			"something else adds to it, or the shop saves long after it answers", c.start, n)
	case n > c.start+c.sent:
		return fmt.Errorf("the count rose by %d after %d sent; --count must print the number of orders, not of their lines, "+
			"and nobody else may order meanwhile", n-c.start, c.sent)
	}
	c.last = n
	return nil
}

// run tries a failing command a few times, since a database may be locked for a moment.
func (c *counter) run(ctx context.Context) (int, error) {
	const tries = 4
	for try := 1; ; try++ {
		n, err := c.runOnce(ctx)
		if _, exited := errors.AsType[*exec.ExitError](err); !exited || try == tries {
			return n, err
		}
		if err := sleep(ctx, poll<<(try-1)); err != nil {
			return 0, err
		}
	}
}

func (c *counter) runOnce(ctx context.Context) (int, error) {
	limited, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	stdout, stderr, err := shell.Run(limited, c.command)
	n, isNumber := parseCount(stdout)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 && isNumber && n == 0 && stderr == "" {
		err = nil // this is how grep -c prints 0
	}
	switch {
	case ctx.Err() != nil:
		return 0, ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return 0, fmt.Errorf("the --count command hangs: it did not end within %s (--timeout)", c.timeout)
	case err != nil:
		return 0, fmt.Errorf("the --count command failed (%w): %s", err, c.secrets.end(stdout+" "+stderr))
	case !isNumber:
		return 0, fmt.Errorf("the --count command must print one whole number on a line of its own, but it printed: %s", c.secrets.end(stdout+" "+stderr))
	}
	return n, nil
}

// parseCount finds the one line that is a number. psql, mysql and sqlite3 put headings or a frame around it.
func parseCount(output string) (count int, ok bool) {
	numbers := 0
	for line := range strings.Lines(output) {
		if n, err := strconv.ParseUint(strings.Trim(line, " \t\r\n\ufeff\"|│"), 10, strconv.IntSize-2); err == nil {
			count = int(n)
			numbers++
		}
	}
	return count, numbers == 1
}

// awaitOrder returns when the scenario has an order, or reports false if none comes.
func (c *counter) awaitOrder(ctx context.Context) (bool, error) {
	answered := time.Now()
	for first := true; ; first = false {
		if err := c.read(ctx); err != nil {
			return false, err
		}
		if c.orders() > 0 && !first {
			c.lag = max(c.lag, time.Since(answered))
		}
		if c.orders() > 0 || c.asked.Sub(answered) > longestLag {
			return c.orders() > 0, nil
		}
		if err := sleep(ctx, poll); err != nil {
			return false, err
		}
	}
}

// settle returns once the count has stood still for longer than the shop has ever taken to save, and
// for at least the given time. The latest count must have been asked for after the shop's last answer.
// A count may be slow, so settle polls only while an order is missing.
func (c *counter) settle(ctx context.Context, want int, atLeast time.Duration) error {
	for changed := c.asked; ; {
		patience := max(atLeast, shortestLag+c.lag*3/2)
		pause := patience - time.Since(changed)
		if c.orders() < want {
			patience, pause = patience+missingWait, shortestLag/2
		}
		if c.asked.Sub(changed) >= patience {
			return nil
		}
		before := c.last
		if err := sleep(ctx, pause); err != nil {
			return err
		}
		if err := c.read(ctx); err != nil {
			return err
		}
		if c.last != before {
			changed = c.asked
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
