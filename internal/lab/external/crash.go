package external

import (
	"context"
	"fmt"
	"sync"
	"time"

	"oneorder/internal/lab"
)

// lockLifetime is how far Redis's clock jumps while the shop is dead, as in the lab's grid. A
// shopper who comes back later finds any lock expired.
const lockLifetime = 90 * time.Second

// trap kills the shop as soon as it sees that the order is saved. It looks at the count before each
// of the shop's writes to Redis, while that write waits. So the shop dies between its commit and its
// next write. If it writes nothing there, it dies just after its answer.
type trap struct {
	play *play

	mu     sync.Mutex
	closed bool // the shop is dead, or the trap has been given up
	held   bool // a write has had to wait
	err    error
}

// look is called with the write that waits, or with "" once the shop has answered.
func (t *trap) look(ctx context.Context, write string) (closed bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	p := t.play
	if !t.closed {
		t.held = t.held || write != ""
		t.err = p.counter.read(ctx)
		t.closed = t.err != nil || p.counter.orders() > 0
		if t.closed && t.err == nil {
			p.process.kill()
			p.facts.KilledBefore = p.secrets.mask(write)
		}
	}
	if t.closed && t.err == nil && p.redis != nil {
		p.redis.cutOff()
	}
	return t.closed
}

// close gives the trap up. Unless the shop has been killed, it says why not, from how the order was answered.
func (t *trap) close(o *order, a answer, err error) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.closed {
		t.closed, t.err = true, err
		if err == nil {
			t.err = t.play.notOrdered(o, a)
		}
	}
	if t.err != nil && t.held {
		return fmt.Errorf("%w (check held the shop's writes to Redis while it counted; for that, --count must be quick, and must not ask the shop)", t.err)
	}
	return t.err
}

// crash sends an order, and kills the shop once it is saved.
func (p *play) crash(ctx context.Context, r *lab.Request, o *order) error {
	r.Record(p.arrival(o))
	t := &trap{play: p}
	p.counter.sent++
	if p.redis != nil {
		p.redis.holdWrites(func(write string) { t.look(ctx, write) })
	}
	a, err := p.sendPatiently(ctx, r.Browser.Deaf(), o.call, false)
	for answered := time.Now(); err == nil && !t.look(ctx, "") && time.Since(answered) < longestLag; {
		err = sleep(ctx, poll)
	}
	if err := t.close(o, a, err); err != nil {
		return err
	}

	if p.facts.KilledBefore != "" {
		r.Record(lab.Event{From: lab.Shop, To: lab.Redis, Text: p.facts.KilledBefore, Note: NoteHeldWrite, Fault: true})
	} else {
		r.Record(p.lostAnswer(a))
	}
	r.Record(lab.Event{From: lab.Shop, To: lab.Shop, Note: "crash", Fault: true})
	p.script.crash(p.visitorOf[o].id, o, a, p.facts.KilledBefore)
	return errLost
}
