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

// Stray returns the stray charge of a session, open or closed.
func (s *Store) Stray(ctx context.Context, sessionID string) (StrayCharge, error) {
	return s.shop.DB.Get(ctx, "reading a stray charge", func(q *gorm.DB) (stray StrayCharge, err error) {
		err = q.Take(&stray, "session_id = ?", sessionID).Error
		return stray, err
	})
}

// CloseStray takes a stray charge off the list, and moves no money. The first agent to close it stays on record.
func (s *Store) CloseStray(ctx context.Context, sessionID string, by models.Actor) error {
	return s.shop.DB.Write(ctx, "closing a stray charge", func(tx *gorm.DB) error {
		return tx.Model(&StrayCharge{}).Where("session_id = ? AND closed_by = ''", sessionID).Update("closed_by", by).Error
	})
}
