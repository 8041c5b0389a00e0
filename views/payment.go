package views

import (
	"slices"
	"time"

	"oneorder/models"
	"oneorder/models/payments"
)

// Cards is what a request is offered besides paying on delivery.
type Cards struct {
	Offered bool
	Test    bool // no money moves
}

// Payment is a card order's money at one moment. It has no books for an order that is paid on delivery.
type Payment struct {
	*payments.Books
	Now models.Time
}

// Payments has the card orders among those of a list.
type Payments map[models.OrderID]Payment

// stage is what a shopper is told of a payment. It is the key of the messages under "payment.".
type stage string

const (
	stageUnpaid       stage = "unpaid"
	stageConfirming   stage = "confirming"
	stageDiffers      stage = "differs"
	stageTimeIsUp     stage = "time-is-up"
	stageClosing      stage = "closing" // the order is cancelled, and its page may still be open
	stageNotCharged   stage = "not-charged"
	stagePaid         stage = stage(models.Paid)
	stageRefunding    stage = stage(models.Refunding)
	stageRefundFailed stage = "refund-failed"
	stageRefunded     stage = stage(models.Refunded)
)

func (m Payment) stage() stage {
	switch open := m.OpenAttempt(); {
	case m.Payment == models.Refunding && m.Trouble == payments.FailedRefund:
		return stageRefundFailed
	case m.Payment != models.Unpaid:
		return stage(m.Payment)
	case len(m.Charges()) > 0:
		return stageDiffers
	case m.Status != models.StatusPlaced && open != nil:
		return stageClosing
	case m.Status != models.StatusPlaced:
		return stageNotCharged
	case open != nil && open.Confirming:
		return stageConfirming
	case m.Now >= m.Deadline():
		return stageTimeIsUp
	}
	return stageUnpaid
}

func (s stage) tone() tone {
	switch s {
	case stagePaid:
		return good
	case stageUnpaid, stageDiffers, stageTimeIsUp, stageRefundFailed:
		return caution
	}
	return plain
}

// passing reports whether the stage waits only for the provider, and so usually ends within seconds.
func (s stage) passing() bool {
	return slices.Contains([]stage{stageConfirming, stageTimeIsUp, stageClosing, stageRefunding}, s)
}

// frameAlone is PaymentOnly's. Each look at that page may ask the provider, so it follows only a passing stage.
func (m Payment) frameAlone(p Page) Frame {
	frame := Frame{Name: "payment", Title: p.T("orders.one", m.Order.Number())}
	if m.stage().passing() {
		frame.Refresh, frame.Scripts = m.refresh(), []string{"payment.js"}
	}
	return frame
}

// refresh is after how many seconds a page without JavaScript reloads itself; zero for never.
func (m Payment) refresh() int {
	if m.Books == nil {
		return 0
	}
	switch extra, _ := m.extra(); {
	case m.stage().passing():
		return 5
	case m.stage() == stageUnpaid, extra == stageRefunding:
		return 60
	}
	return 0
}

// minutesLeft rounds up, so that it is never zero while the order can be paid.
func (m Payment) minutesLeft() int {
	return int((m.Deadline().Sub(m.Now) + time.Minute - 1) / time.Minute)
}

// cents is the amount that the stage is about.
func (m Payment) cents() (cents int64) {
	if m.Payment != models.Refunding && m.Payment != models.Refunded {
		return m.TotalCents
	}
	for _, charge := range m.Charges() {
		cents += charge.Charge.Cents
	}
	return cents
}

// extra tells of the charges of a paid order beyond the one that it keeps.
func (m Payment) extra() (s stage, cents int64) {
	kept, _ := m.Kept()
	for _, charge := range m.Charges() {
		if m.Payment != models.Paid || charge.ID == kept.ID {
			continue
		}
		cents += charge.Charge.Cents
		if !m.GivenBack(charge) {
			s = stageRefunding
		} else if s == "" {
			s = stageRefunded
		}
	}
	return s, cents
}

// testMoney goes by the order's own attempts, which may be older than the shop's present provider.
func (p Page) testMoney(m Payment) bool {
	if len(m.Attempts) == 0 {
		return p.Cards.Test
	} else if kept, ok := m.Kept(); ok {
		return !kept.Live
	}
	return !m.Attempts[len(m.Attempts)-1].Live
}

// cardMoney is Money for an amount of a card order. It marks test money.
func (p Page) cardMoney(m Payment, cents int64) string {
	if p.testMoney(m) {
		return p.T("payment.test-amount", p.Money(cents))
	}
	return p.Money(cents)
}

// howToPay is one line on the ways of paying.
func (p Page) howToPay() string {
	switch {
	case p.Cards.Test:
		return p.T("payment.ways-test")
	case p.Cards.Offered:
		return p.T("payment.ways")
	}
	return p.T("common.pay-on-delivery")
}
