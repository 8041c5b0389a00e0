package testprovider

import (
	"net/url"
	"strconv"
)

func (t *transaction) refundsOf(paymentIntent string) (s Session, refunds list[Refund], err error) {
	if err := t.Limit(1).Find(&s, "payment_intent = ?", paymentIntent).Error; err != nil {
		return s, refunds, err
	} else if s.ID == "" {
		return s, refunds, missing("payment_intent", paymentIntent)
	}
	refunds.Object = "list"
	err = t.Order("rowid DESC").Find(&refunds.Data, "payment_intent = ?", paymentIntent).Error
	return s, refunds, err
}

// createRefund gives back the amount that is asked for, or all the rest. It never gives back more than was paid.
func (t *transaction) createRefund(form url.Values) (Refund, error) {
	s, earlier, err := t.refundsOf(form.Get("payment_intent"))
	if err != nil {
		return Refund{}, err
	}
	left := s.Amount
	for _, r := range earlier.Data {
		if r.Status != "failed" {
			left -= r.Amount
		}
	}
	r := Refund{ID: newID("re"), Object: "refund", Status: "succeeded", Amount: left, Currency: s.Currency, PaymentIntent: *s.PaymentIntent, Created: t.now}
	if form.Has("amount") {
		r.Amount, _ = strconv.ParseInt(form.Get("amount"), 10, 64) // zero is refused below
	}
	switch {
	case !s.Paid():
		return r, invalid("payment_intent_unexpected_state", "Nothing has been charged.")
	case left == 0:
		return r, invalid("charge_already_refunded", "The charge has been refunded already.")
	case r.Amount < 1 || r.Amount > left:
		return r, invalid("amount_too_large", "The amount must be positive, and at most what is left of the charge.")
	}
	t.notify(RefundCreated, s.ID, r)
	return r, t.Create(&r).Error
}

func (t *transaction) refund(id string) (r Refund, err error) {
	if err = t.Limit(1).Find(&r, "id = ?", id).Error; err == nil && r.ID == "" {
		err = missing("refund", id)
	}
	return r, err
}

// RefundByHand is a person refunding some cents of a charge on the provider's own site.
func (p *Provider) RefundByHand(paymentIntent string, cents int64) (Refund, error) {
	return p.transact(func(t *transaction) (Refund, error) {
		return t.createRefund(url.Values{"payment_intent": {paymentIntent}, "amount": {strconv.FormatInt(cents, 10)}})
	})
}

// FailRefund is the shopper's bank sending a refund back. Its money can then be refunded again.
func (p *Provider) FailRefund(id string) (Refund, error) {
	return p.transact(func(t *transaction) (Refund, error) {
		r, err := t.refund(id)
		if err != nil {
			return r, err
		}
		s, _, err := t.refundsOf(r.PaymentIntent)
		if err != nil {
			return r, err
		}
		r.Status, r.FailureReason = "failed", "expired_or_canceled_card"
		t.notify(RefundFailed, s.ID, r)
		return r, t.Save(&r).Error
	})
}
