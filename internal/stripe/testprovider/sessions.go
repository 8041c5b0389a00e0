package testprovider

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"oneorder/internal/stripe"
	"oneorder/models"
)

const sessionLifetime = 24 * time.Hour

func (t *transaction) createSession(form url.Values) (Session, error) {
	item := func(name string) string { return form.Get("line_items[0]" + name) }
	price, priceErr := strconv.ParseUint(item("[price_data][unit_amount]"), 10, 40)
	quantity, quantityErr := strconv.ParseUint(item("[quantity]"), 10, 20)
	s := Session{
		ID: newID("cs"), Object: "checkout.session", Status: "open", PaymentStatus: "unpaid",
		Amount: int64(price * quantity), Currency: item("[price_data][currency]"), Title: item("[price_data][product_data][name]"),
		Reference: form.Get("client_reference_id"), SuccessURL: form.Get("success_url"), CancelURL: form.Get("cancel_url"),
		Locale: form.Get("locale"), Created: t.now, ExpiresAt: t.now + int64(sessionLifetime.Seconds()),
	}
	switch {
	case form.Get("mode") != "payment", priceErr != nil, quantityErr != nil, s.Currency != "usd", s.Title == "":
		return s, invalid("parameter_missing", "Send mode=payment and one line item in usd, with price_data and a quantity.")
	case stripe.Origin(s.SuccessURL) == "", s.CancelURL != "" && stripe.Origin(s.CancelURL) == "":
		return s, invalid("url_invalid", "success_url and cancel_url must be web addresses.")
	case s.Amount < models.MinCardCents:
		return s, invalid("amount_too_small", "The total must be at least $0.50.")
	case s.Amount > models.MaxCardCents:
		return s, invalid("amount_too_large", "The total must be at most $999,999.99.")
	}
	s.URL = new(t.pagesAt + "/" + s.ID)
	if strings.HasPrefix(*s.URL, "/") {
		s.URL = new(stripe.Origin(s.SuccessURL) + *s.URL)
	}
	return s, t.Create(&s).Error
}

// session reads one. No timer ends a session, so one that has run out expires when it is next looked at.
func (t *transaction) session(id string) (s Session, err error) {
	if err := t.Limit(1).Find(&s, "id = ?", id).Error; err != nil {
		return s, err
	} else if s.ID == "" {
		return s, missing("checkout.session", id)
	} else if s.Status == "open" && t.now >= s.ExpiresAt {
		return t.expire(s)
	}
	return s, nil
}

func (t *transaction) expireSession(id string) (Session, error) {
	s, err := t.session(id)
	if err != nil {
		return s, err
	} else if s.Status != "open" {
		return s, &refusal{status: http.StatusBadRequest, Type: invalidRequest, Message: fmt.Sprintf("The session is %s, and only an open one can be expired.", s.Status)}
	}
	return t.expire(s)
}

func (t *transaction) expire(s Session) (Session, error) {
	s.Status, s.URL = "expired", nil
	t.notify(SessionExpired, s.ID, s)
	return s, t.Save(&s).Error
}

// Session returns one as it is now.
func (p *Provider) Session(id string) (Session, error) {
	return p.transact(func(t *transaction) (Session, error) { return t.session(id) })
}

// Pay is a shopper paying with a good card. It does nothing unless the session is open.
func (p *Provider) Pay(id string) (Session, error) {
	return p.onSession(id, func(t *transaction, s *Session) {
		if s.Status == "open" {
			t.charge(s)
		}
	})
}

// Decline is a shopper's card being declined. The session stays open for another.
func (p *Provider) Decline(id string) (Session, error) {
	return p.onSession(id, func(t *transaction, s *Session) {
		if s.Status != "open" {
			return
		}
		s.tryCard()
		t.notify(PaymentFailed, s.ID, struct {
			ID     string `json:"id"`
			Object string `json:"object"`
			Status string `json:"status"`
		}{*s.PaymentIntent, "payment_intent", "requires_payment_method"})
	})
}

// ForceCharge takes any amount on a session that is not paid, also on one that has expired. Stripe does
// neither. It shows what a shop does if its provider breaks the rules.
func (p *Provider) ForceCharge(id string, cents int64) (Session, error) {
	return p.onSession(id, func(t *transaction, s *Session) {
		if !s.Paid() {
			s.Amount = cents
			t.charge(s)
		}
	})
}

func (t *transaction) charge(s *Session) {
	s.tryCard()
	s.Status, s.PaymentStatus, s.URL = "complete", "paid", nil
	t.notify(SessionCompleted, s.ID, *s)
}

func (s *Session) tryCard() {
	if s.PaymentIntent == nil {
		s.PaymentIntent = new(newID("pi"))
	}
}

func (p *Provider) onSession(id string, change func(*transaction, *Session)) (Session, error) {
	return p.transact(func(t *transaction) (Session, error) {
		s, err := t.session(id)
		if err != nil {
			return s, err
		}
		change(t, &s)
		return s, t.Save(&s).Error
	})
}
