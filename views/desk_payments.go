package views

import (
	"net/url"
	"strings"

	"oneorder/models"
	"oneorder/models/payments"
)

// StrayPath is that of a stray charge's page.
func StrayPath(stray payments.StrayCharge) string {
	return "/desk/payments/strays/" + url.PathEscape(stray.SessionID)
}

func moneyActions() []models.Action {
	return []models.Action{models.ActionPaid, models.ActionRefunded, models.ActionRefundFailed, models.ActionRefundRetried, models.ActionSettled}
}

func (m Payment) paid() bool { return m.Books != nil && m.Payment == models.Paid }

func (m Payment) refundable() bool { return m.Books != nil && m.Refundable() > 0 }

// partlyRefunded reports whether some of a paid order's own charge has gone back. Only the provider's site can do that.
func (m Payment) partlyRefunded() bool { return m.paid() && m.Refundable() < m.TotalCents }

// keptElsewhere reports whether the order's money is with a provider, or in a mode, that the shop cannot call now.
func (p Page) keptElsewhere(m Payment) bool {
	if !m.refundable() {
		return false
	}
	kept, _ := m.Kept()
	return kept.Account != p.Provider
}

// takesCards reports whether the shop has a provider, whether or not this request may pay there.
func (p Page) takesCards() bool { return p.Provider != payments.Account{} }

// whyNotShip returns a key under "no-shipping." if its money keeps a waiting order from shipping.
func (p Page) whyNotShip(m Payment) string {
	if m.Books == nil || m.Status != models.StatusPlaced {
		return ""
	}
	switch {
	case m.stage() == stageDiffers:
		return "differs"
	case m.Payment == models.Unpaid:
		return "unpaid"
	case m.Payment != models.Paid:
		return "refunded"
	case p.keptElsewhere(m):
		return "elsewhere"
	}
	return ""
}

// amount marks test money. The shop knows how to write only its own currency.
func (p Page) amount(account payments.Account, cents int64, currency string) string {
	text := p.Money(cents)
	if currency != payments.Currency {
		text = p.T("ledger.other-currency", cents, strings.ToUpper(currency))
	}
	if !account.Live {
		return p.T("payment.test-amount", text)
	}
	return text
}

// partOf is amount for some or all of a charge.
func (p Page) partOf(charge payments.Attempt, cents int64) string {
	return p.amount(charge.Account, cents, charge.Charge.Currency)
}

func (p Page) refundAmount(m Payment, r payments.Refund) string {
	for _, charge := range m.Charges() {
		if charge.Charge.ID == r.ChargeID {
			return p.partOf(charge, r.Cents)
		}
	}
	return p.cardMoney(m, r.Cents)
}

// paymentReason leaves a provider's code as it is, so that it can be looked up there.
func (p Page) paymentReason(reason payments.Reason) string {
	if key := "ledger.reason-" + string(reason); HasText(key) {
		return p.T(key)
	}
	return p.T("ledger.code", string(reason))
}

func (p Page) worklistTab() string {
	if p.Troubles == 0 {
		return p.T("worklist.tab")
	}
	return p.T("worklist.tab-count", p.Count(p.Troubles))
}
