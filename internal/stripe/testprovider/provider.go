// Package testprovider is a payment provider at which no money moves. It answers the part of Stripe's API
// that the shop uses, by Stripe's rules, and keeps books of its own. The local demo, the lab, the tests
// and the chaos run all pay here.
//
// It has no faults of its own. Those who want some wrap API, and choose what Options.Notify does.
package testprovider

import (
	"crypto/rand"
	"errors"
	"fmt"

	"gorm.io/gorm"

	"oneorder/internal/clock"
	"oneorder/models/db"
)

// Options describes a provider.
type Options struct {
	File               string // holds its books; empty keeps them in memory
	Key, WebhookSecret string
	Clock              clock.Clock
	// PagesAt is where Pages is served. A path is taken to be on the site to which the shopper returns.
	PagesAt string
	// Notify is called with each notice after its commit, and before the reply to the call that caused it.
	Notify func(Notice)
}

// Provider is safe for concurrent use.
type Provider struct {
	opts Options
	db   *gorm.DB
}

// Session is a payment page. Its JSON is that of a Checkout Session.
type Session struct {
	ID            string  `json:"id"`
	Object        string  `json:"object"`
	Status        string  `json:"status"`         // open, complete or expired
	PaymentStatus string  `json:"payment_status"` // unpaid or paid
	Amount        int64   `json:"amount_total"`
	Currency      string  `json:"currency"`
	Reference     string  `json:"client_reference_id"`
	PaymentIntent *string `json:"payment_intent" gorm:"index"` // from the first card that is tried
	URL           *string `json:"url"`                         // while it is open
	SuccessURL    string  `json:"success_url"`
	CancelURL     string  `json:"cancel_url"`
	Locale        string  `json:"locale"`
	Created       int64   `json:"created"`
	ExpiresAt     int64   `json:"expires_at"`
	Title         string  `json:"-"`
}

// Paid reports whether the provider has taken the session's amount.
func (s Session) Paid() bool { return s.PaymentStatus == "paid" }

// Refund is money given back. Its JSON is that of Stripe's.
type Refund struct {
	ID            string `json:"id"`
	Object        string `json:"object"`
	Status        string `json:"status"` // pending, succeeded or failed
	FailureReason string `json:"failure_reason,omitempty"`
	Amount        int64  `json:"amount"`
	Currency      string `json:"currency"`
	PaymentIntent string `json:"payment_intent" gorm:"index"`
	Created       int64  `json:"created"`
}

// Books is all that a provider has done, oldest first.
type Books struct {
	Sessions []Session
	Refunds  []Refund
}

// Open opens the books, or starts new ones.
func Open(opts Options) (*Provider, error) {
	books, err := db.OpenPlain(opts.File)
	if err != nil {
		return nil, fmt.Errorf("cannot use the test provider's books at %s: %w", opts.File, err)
	}
	p := &Provider{opts, books}
	if err := books.Transaction(func(tx *gorm.DB) error { return tx.AutoMigrate(&Session{}, &Refund{}, &Dispute{}, &storedReply{}) }); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot use the test provider's books at %s: %w", opts.File, err), p.Close())
	}
	return p, nil
}

// Close must come after the last call has returned.
func (p *Provider) Close() error {
	pool, err := p.db.DB()
	if err != nil {
		return err
	}
	return pool.Close()
}

// Books returns them as they are at one moment.
func (p *Provider) Books() (books Books, err error) {
	err = p.db.Transaction(func(tx *gorm.DB) error {
		return errors.Join(tx.Order("rowid").Find(&books.Sessions).Error, tx.Order("rowid").Find(&books.Refunds).Error)
	})
	return books, err
}

// transaction is one change of the books, with the notices that it causes.
type transaction struct {
	*gorm.DB
	pagesAt string
	now     int64 // in seconds, as Stripe counts
	notices []Notice
}

func (p *Provider) transact[T any](change func(*transaction) (T, error)) (result T, err error) {
	t := &transaction{pagesAt: p.opts.PagesAt, now: p.opts.Clock.Now().Unix()}
	err = p.db.Transaction(func(tx *gorm.DB) (err error) {
		t.DB = tx
		result, err = change(t)
		return err
	})
	if err == nil {
		for _, notice := range t.notices {
			p.opts.Notify(notice)
		}
	}
	return result, err
}

func newID(prefix string) string { return prefix + "_test_" + rand.Text() }
