package external

import (
	"context"
	"errors"
	"net/http"
	"time"

	"oneorder/internal/faults"
	"oneorder/internal/lab"
	"oneorder/internal/shopper"
)

// The notes that only this target puts on a timeline.
const (
	NoteLinedUp   = "lined-up"   // the request waits, to arrive together with the others
	NoteHeldWrite = "held-write" // the write to Redis never takes effect
	NoteNoAnswer  = "no-answer"
)

var (
	errLost      = errors.New("the scenario lost it")
	errThrottled = errors.New("a rate limit (status 429) let fewer than two requests in together")
)

// play is a lab.Target: the shop during one try of one scenario. The player moves one request at a
// time, so only a race and a trap have goroutines of their own.
type play struct {
	*Checker
	want   int
	script *script
	facts  Facts

	purchases map[shopper.Details]int // the number of each
	visitors  map[*shopper.Browser]*visitor
	visitorOf map[*order]*visitor

	opened    int   // forms
	race      *race // that is being lined up
	lastByte  bool  // how it holds its requests
	disturbed bool  // Redis has been emptied or stopped, so even a first order may fail
	uncounted bool  // a request has ended since the latest count
	failure   error // the player takes any error of a request with a fault for that fault
}

func (c *Checker) newPlay(want, try int) *play {
	c.counter.begin()
	return &play{
		Checker: c, want: want, lastByte: try%2 == 1, script: newScript(c.settings), facts: Facts{Statuses: map[int]int{}},
		purchases: map[shopper.Details]int{}, visitors: map[*shopper.Browser]*visitor{}, visitorOf: map[*order]*visitor{},
	}
}

func (p *play) NewBrowser() *shopper.Browser {
	browser := p.newBrowser()
	p.visitors[browser] = &visitor{Browser: browser, id: len(p.visitors) + 1, direct: map[int]bool{}}
	return browser
}

// OpenForm types --set, not the details. They only tell one purchase from another, for {{n}}.
func (p *play) OpenForm(ctx context.Context, r *lab.Request, details shopper.Details, fillCart bool) (lab.Form, error) {
	if p.purchases[details] == 0 {
		p.lastNumber++
		p.purchases[details] = p.lastNumber
		p.script.purchase(p.lastNumber)
	}
	v, n := p.visitors[r.Browser], p.purchases[details]
	var o *order
	var err error
	if p.API != "" {
		o, err = p.apiOrder(n)
	} else {
		o, err = p.openForms(ctx, v, n, fillCart)
	}
	if err != nil {
		return nil, err
	}
	p.opened++
	p.visitorOf[o], p.visitorOf[o.corrected] = v, v
	if p.API != "" {
		p.script.key(o.key)
		r.Record(lab.Event{From: lab.Browser, To: lab.Browser, Text: "a new " + p.KeyHeader})
	} else {
		r.Record(lab.Event{From: lab.Shop, To: lab.Browser, Note: "form"})
	}
	return o, nil
}

func (p *play) Submit(ctx context.Context, r *lab.Request, form lab.Form) (lab.Reply, error) {
	if p.failure != nil {
		return lab.Reply{}, p.failure
	}
	reply, err := p.submit(ctx, r, form.(*order))
	if err != nil && !errors.Is(err, errLost) {
		p.failure = err
	}
	return reply, err
}

func (p *play) submit(ctx context.Context, r *lab.Request, o *order) (lab.Reply, error) {
	if !p.hasOrdered { // a count that rises by itself, or when a form is opened, must not pass for this order
		if err := p.counter.read(ctx); err != nil {
			return lab.Reply{}, err
		}
	}
	switch {
	case r.Fault == faults.LoseRequest:
		lost := p.arrival(o)
		lost.Note, lost.Fault = "request-lost", true
		r.Record(lost)
		return lab.Reply{}, errLost
	case r.Fault == faults.Crash:
		return lab.Reply{}, p.crash(ctx, r, o)
	case r.Hold != 0 || p.race != nil:
		return p.submitInRace(ctx, r, o)
	}
	return p.submitAlone(ctx, r, o)
}

func (p *play) submitAlone(ctx context.Context, r *lab.Request, o *order) (lab.Reply, error) {
	// With a second form open, a shop may rightly refuse the first.
	ordinary := p.counter.sent == 0 && p.opened == 1 && !p.disturbed
	browser, lose := r.Browser, r.Fault == faults.LoseResponse
	if lose {
		browser = browser.Deaf()
	}
	r.Record(p.arrival(o))
	p.counter.sent++
	sent := time.Now()
	a, err := p.sendPatiently(ctx, browser, o.call, !lose)
	if took := time.Since(sent); !lose && (p.quickest == 0 || took < p.quickest) {
		p.quickest = took
	}
	p.script.send(p.visitorOf[o].id, o, a, lose)
	p.uncounted = !ordinary
	if err != nil && (!p.redisDown || !errors.Is(err, errNoAnswer)) { // without Redis, no answer is a finding
		return lab.Reply{}, err
	}
	if ordinary { // what follows is a repeat only if this one has ordered
		if err := p.expectOrder(ctx, o, a); err != nil {
			return lab.Reply{}, err
		}
	}
	if lose {
		r.Record(p.lostAnswer(a))
		return lab.Reply{}, errLost
	}
	return p.reply(r, o, a, err), nil
}

// submitInRace lines a request up. The race is run when the scenario releases one of its requests,
// or sends one that it does not hold.
func (p *play) submitInRace(ctx context.Context, r *lab.Request, o *order) (lab.Reply, error) {
	if p.race == nil {
		p.race = &race{lastByte: p.lastByte, started: make(chan struct{})}
	}
	race, arrival := p.race, p.arrival(o)
	arrival.Note = NoteLinedUp
	r.Record(arrival)
	p.counter.sent++
	run := race.lineUp(ctx, p.network, r.Browser, o.call)
	p.script.lineUp(p.visitorOf[o].id, o)
	if r.Hold != 0 {
		r.Stall()
	}
	if ctx.Err() != nil { // the run has ended, and every request that it left stalled is here at once
		return lab.Reply{}, errLost
	}
	if p.race == race {
		p.race, p.uncounted = nil, true
		race.run()
		p.script.race(race.runners[0].answer)
		if err := race.failure(); err != nil {
			return lab.Reply{}, err
		}
	}
	return p.reply(r, o, run.answer, run.err), nil
}

func (p *play) arrival(o *order) lab.Event {
	return lab.Event{From: lab.Browser, To: lab.Shop, Text: p.describe(o.call)}
}

func (p *play) lostAnswer(a answer) lab.Event {
	return lab.Event{From: lab.Shop, To: lab.Browser, Text: p.trail(a), Note: "response-lost", Fault: true}
}

// reply reads an answer by its status alone. A new form may be refused, as a question about a
// look-alike is. A form that is sent again, edited or not, must end below 400.
func (p *play) reply(r *lab.Request, o *order, a answer, err error) lab.Reply {
	if err != nil {
		p.facts.Statuses[0]++
		r.Record(lab.Event{From: lab.Shop, To: lab.Browser, Note: NoteNoAnswer})
		return lab.Reply{Failed: true}
	}
	p.facts.Statuses[a.status()]++
	r.Record(lab.Event{From: lab.Shop, To: lab.Browser, Text: p.trail(a)})
	failed := a.status() >= http.StatusInternalServerError
	return lab.Reply{Failed: failed, OnOrder: !a.refused(), NamesOrder: !failed && o.original == nil}
}

// Apply makes the changes that are possible from outside.
func (p *play) Apply(ctx context.Context, change lab.Change) error {
	switch change {
	case lab.Restart:
		if p.redis != nil {
			p.redis.cutOff()
			p.redis.holdWrites(nil)
			keys := len(p.redis.data.Keys())
			p.redis.data.FastForward(lockLifetime)
			p.facts.Expired = len(p.redis.data.Keys()) < keys
		}
		p.script.restart(p.facts)
		return p.process.restart(ctx)
	case lab.FlushRedis:
		p.redis.data.FlushAll()
		p.script.pause("Empty the shop's Redis")
	case lab.StopRedis:
		p.redis.stop()
		p.redisDown = true
		p.script.pause("Stop the shop's Redis")
	default:
		return errors.ErrUnsupported
	}
	p.disturbed = true
	return nil
}

// recount runs the count only if a request has ended since it last ran. Its error is kept for the next step.
func (p *play) recount(ctx context.Context) {
	if p.uncounted && p.failure == nil {
		p.uncounted, p.failure = false, p.counter.read(ctx)
	}
}

func (p *play) State(ctx context.Context) (lab.State, error) {
	p.recount(ctx)
	return lab.State{Orders: p.counter.orders()}, nil
}

func (p *play) Settle(ctx context.Context) error {
	p.recount(ctx)
	if p.failure != nil {
		return p.failure
	}
	return p.counter.settle(ctx, p.want, 0)
}
