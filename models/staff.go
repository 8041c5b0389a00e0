package models

import (
	"context"
	"crypto/rand"
	"errors"

	"gorm.io/gorm"
)

// FirstStaff is the account that a new shop makes for itself.
const FirstStaff = "staff@localhost"

// ErrNoSuchStaff is also the answer for a shopper's account.
var ErrNoSuchStaff = errors.New("no member of staff has this e-mail address")

// MakeFirstStaff makes FirstStaff, once in the life of a database.
// It hands the password to keep before it commits, so that no crash leaves an account nobody can enter.
func (s *Store) MakeFirstStaff(ctx context.Context, keep func(password string) error) error {
	if s.Settings.StaffMade {
		return nil
	}
	password := rand.Text()
	account, err := s.newAccount(FirstStaff, password, true)
	if err != nil {
		return err
	}
	return s.write(ctx, func(tx *gorm.DB) error {
		claim := tx.Exec("UPDATE settings SET staff_made = TRUE WHERE NOT staff_made")
		if claim.Error != nil || claim.RowsAffected == 0 {
			return claim.Error
		}
		if err := account.insert(tx); errors.Is(err, ErrEmailTaken) {
			return nil // added by hand before the first start
		} else if err != nil {
			return err
		}
		return keep(password)
	})
}

// AddStaff returns the new account's password. It never promotes a shopper's account, for nobody
// has checked who owns that address.
func (s *Store) AddStaff(ctx context.Context, email string) (string, error) {
	password := rand.Text()
	account, err := s.newAccount(email, password, true)
	if err != nil {
		return "", err
	}
	return password, s.write(ctx, account.insert)
}

// ResetStaff returns a new password, and ends the account's sign-ins.
func (s *Store) ResetStaff(ctx context.Context, email string) (string, error) {
	password := rand.Text()
	hash, err := s.hashPassword(password)
	if err != nil {
		return "", err
	}
	return password, s.changeStaff(ctx, email, func(tx *gorm.DB, account *Account) error {
		return tx.Model(account).Update("password_hash", hash).Error
	})
}

// RemoveStaff deletes the account and its sign-ins. Histories keep its address.
func (s *Store) RemoveStaff(ctx context.Context, email string) error {
	return s.changeStaff(ctx, email, func(tx *gorm.DB, account *Account) error { return tx.Delete(account).Error })
}

func (s *Store) changeStaff(ctx context.Context, email string, change func(*gorm.DB, *Account) error) error {
	return s.write(ctx, func(tx *gorm.DB) error {
		var account Account
		if err := tx.Where("email = ? AND staff", email).Take(&account).Error; errors.Is(err, ErrNotFound) {
			return ErrNoSuchStaff
		} else if err != nil {
			return err
		}
		if err := tx.Where("account_id = ?", account.ID).Delete(SignIn{}).Error; err != nil {
			return err
		}
		return change(tx, &account)
	})
}

// Staff lists the e-mail addresses of all staff.
func (s *Store) Staff(ctx context.Context) (emails []string, err error) {
	err = s.read(ctx, func(db *gorm.DB) error {
		return db.Model(Account{}).Where("staff").Order("email").Pluck("email", &emails).Error
	})
	return emails, err
}
