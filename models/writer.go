package models

import (
	"context"
	"errors"
	"time"

	"gorm.io/gorm"

	"oneorder/internal/batch"
	"oneorder/models/db"
)

// A commit is slow, because it waits for the disk and holds the one write lock. So the writer makes all
// who are waiting share the next one: it reads what they need, decides each in memory, and writes once.
const (
	batchSize    = 256 // a few milliseconds under the write lock
	batchBacklog = 32  // under a second of work when the database is well
	// When it is not, a job that has waited this long is turned away, while its client still listens.
	longestWait = 10 * time.Second
)

// job is one caller's share of a batch: a draft to decide, a change to a cart, or else a probe.
type job struct {
	draft  *Draft
	change func(*Cart)
	owner  ShopperID // of the cart that it needs, if any
	queued time.Time

	decision Decision
	cart     Cart
	err      error
}

func newJob(d *Draft) *job {
	if d.ByForm {
		return &job{draft: d, owner: d.Customer.ID}
	}
	return &job{draft: d}
}

// Save decides a draft. It answers only after the commit, whether or not the client is still there.
// After an error the outcome is unknown.
func (s *Store) Save(_ context.Context, draft *Draft) (Decision, error) {
	j := newJob(draft)
	if err := s.enqueue(j); err != nil {
		return Decision{}, err
	}
	return j.decision, nil
}

// SaveIn decides a draft inside a transaction that does other things too.
func (s *Store) SaveIn(tx *gorm.DB, draft *Draft) (Decision, error) {
	jobs, state := []*job{newJob(draft)}, newBatchState(1)
	err := db.RunBatch(tx, state.reads(jobs), func() []db.Bulk { return state.work(jobs, s.Now()) })
	return jobs[0].decision, err
}

func (s *Store) enqueue(j *job) error {
	j.queued = time.Now()
	if err := s.jobs.Do(j); err != nil {
		return err
	}
	return j.err
}

func (s *Store) commit(jobs []*job) {
	err := s.transact(jobs)
	if db.IsDuplicate(err) && len(jobs) > 1 { // nothing was stored, and only one at a time tells whose draft it was
		for i := range jobs {
			s.commit(jobs[i : i+1])
		}
		return
	} else if db.IsDuplicate(err) {
		jobs[0].decision, err = Decision{Outcome: Spent}, nil
	}
	drafts := 0
	for _, j := range jobs {
		j.err = err
		if j.draft != nil {
			drafts++
		}
	}
	if s.opts.OnBatch != nil && drafts > 0 {
		s.opts.OnBatch(drafts)
	}
}

func (s *Store) transact(jobs []*job) error {
	if time.Since(jobs[0].queued) >= longestWait {
		return batch.ErrFull
	}
	state := newBatchState(len(jobs))
	err := s.DB.Batch(context.Background(), "saving orders and carts", state.reads(jobs), func() []db.Bulk { return state.work(jobs, s.Now()) })
	if db.IsDiskFull(err) {
		s.diskFull.Store(new(time.Now()))
	}
	if state.generation != "" && s.Generation() != "" {
		s.generation.Store(new(state.generation))
	}
	return err
}

// work does the jobs in memory, and returns the statements that store the result.
func (b *batchState) work(jobs []*job, now Time) []db.Bulk {
	b.now = now
	for _, j := range jobs {
		switch {
		case j.draft != nil:
			j.decision = b.decide(j.draft)
		case j.change != nil:
			cart := &b.carts[j.owner].now
			j.change(cart)
			j.cart = *cart
		default:
			b.probed = true
		}
	}
	return b.writes()
}

// Ready reports whether an order could be stored now. It sends a small change through the writer, since a
// database that is read-only or full still answers queries. Probes that wait together share a commit.
func (s *Store) Ready() error {
	if at := s.diskFull.Load(); at != nil && time.Since(*at) < longestWait {
		return errors.New("an order has just found the database's disk full")
	}
	return s.enqueue(new(job))
}
