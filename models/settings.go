package models

import (
	"crypto/rand"
	mathrand "math/rand/v2"
	"strings"

	"gorm.io/gorm"
)

// Settings is the one row that all instances of a shop share.
type Settings struct {
	ID           int
	SigningKey   string
	RedisPrefix  string // empty in a backup that has not been opened yet
	OrderIDFloor OrderID
	CheckedUpTo  OrderID
	StaffMade    bool
}

// setUp loads the settings, and makes them if this database is new or a backup.
func (s *Store) setUp(tx *gorm.DB) error {
	if err := tx.Limit(1).Find(&s.Settings).Error; err != nil || s.Settings.RedisPrefix != "" {
		return err
	}
	s.Settings.RedisPrefix = "oneorder:" + strings.ToLower(rand.Text()[:10]) + ":"
	if s.Settings.ID == 0 {
		s.Settings.ID, s.Settings.SigningKey = 1, rand.Text()+rand.Text()
		if err := tx.Create(samples()).Error; err != nil {
			return err
		}
		return tx.Create(&s.Settings).Error
	}
	// Orders placed after a backup are not in it, yet shoppers hold their numbers. Skip far past them.
	last, err := s.lastOrderID(tx)
	if err != nil {
		return err
	}
	s.Settings.OrderIDFloor = last + 100_000_000 + mathrand.N[OrderID](900_000_000)
	return tx.Save(&s.Settings).Error
}

func (s *Store) lastOrderID(db *gorm.DB) (OrderID, error) {
	var last OrderID
	err := db.Raw("SELECT coalesce(max(id), 0) FROM orders").Row().Scan(&last)
	return max(last, s.Settings.OrderIDFloor), err
}

func checkedUpTo(db *gorm.DB) (OrderID, error) {
	var id OrderID
	err := db.Raw("SELECT checked_up_to FROM settings").Row().Scan(&id)
	return id, err
}
