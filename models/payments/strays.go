package payments

import (
	"context"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"oneorder/models"
)

// StrayCharge is money from a session that this database does not know, as after a restore from a
// backup. Its order may have shipped, so it is listed for a person and never refunded by itself.
type StrayCharge struct {
	SessionID string `gorm:"primaryKey"`
	Account
	ChargeID string
	Cents    int64
	Currency string
	SeenAt   models.Time
	ClosedBy models.Actor // empty until an agent has seen to it
}

// ListStray lists a paid session, once.
func (s *Store) ListStray(ctx context.Context, account Account, session Session) error {
	stray := StrayCharge{
		SessionID: session.ID, Account: account, SeenAt: s.shop.Now(),
		ChargeID: session.Charge.ID, Cents: session.Charge.Cents, Currency: session.Charge.Currency,
	}
	return s.shop.DB.Write(ctx, "listing a stray charge", func(tx *gorm.DB) error {
		return tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&stray).Error
	})
}
