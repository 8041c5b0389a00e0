package models

import (
	"context"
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
	TalliedUpTo  OrderID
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
	var last Order
	if err := tx.Select("id").Order("id DESC").Limit(1).Find(&last).Error; err != nil {
		return err
	}
	s.Settings.OrderIDFloor = max(last.ID, s.Settings.OrderIDFloor) + 100_000_000 + mathrand.N[OrderID](900_000_000)
	return tx.Save(&s.Settings).Error
}

// Generation marks the receipts in Redis that may be believed. It is empty, and none may, until
// StartGeneration has succeeded.
func (s *Store) Generation() string {
	if generation := s.generation.Load(); generation != nil {
		return *generation
	}
	return ""
}

// StartGeneration is for a process that starts to serve. The database may have been put back from a copy
// while the shop was stopped, and then lacks orders whose receipts are still in Redis. Other instances
// learn of the new generation with their next batch.
func (s *Store) StartGeneration(ctx context.Context) error {
	generation := rand.Text()[:8]
	err := s.DB.Write(ctx, "starting a generation of receipts", func(tx *gorm.DB) error {
		return tx.Model(&Settings{ID: s.Settings.ID}).Update("generation", generation).Error
	})
	if err == nil {
		s.generation.Store(&generation)
	}
	return err
}
