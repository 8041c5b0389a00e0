package testprovider

// Dispute is a shopper asking their bank for a charge's money back. Its JSON is that of Stripe's.
type Dispute struct {
	ID            string `json:"id"`
	Object        string `json:"object"`
	Status        string `json:"status"`
	PaymentIntent string `json:"payment_intent" gorm:"index"`
}

func (t *transaction) disputesOf(paymentIntent string) (list[Dispute], error) {
	disputes := list[Dispute]{Object: "list"}
	err := t.Order("rowid DESC").Find(&disputes.Data, "payment_intent = ?", paymentIntent).Error
	return disputes, err
}

// SetDispute opens a charge's dispute or moves it on, to one of Stripe's statuses such as "needs_response"
// or "won". It sends no notice, since the shop asks for none.
func (p *Provider) SetDispute(paymentIntent, status string) error {
	return p.db.Save(&Dispute{"du_" + paymentIntent, "dispute", status, paymentIntent}).Error
}
