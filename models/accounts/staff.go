package accounts

import (
	"context"
	"crypto/rand"
	"errors"

	"gorm.io/gorm"

	"oneorder/models"
)

// FirstStaff is the account that a new shop makes for itself.
const FirstStaff = "staff@localhost"

// ErrNoSuchStaff is also the answer for a shopper's account.
var ErrNoSuchStaff = errors.New("no member of staff has this e-mail address")

// MakeFirstStaff makes FirstStaff, once in the life of a database.
// It hands the password to keep before it commits, so that no crash leaves an account nobody can enter.
func (s *Accounts) MakeFirstStaff(ctx context.Context, keep func(password string) error) error {
	if s.store.Settings.StaffMade {
		return nil
	}
	password := rand.Text()
	account, err := s.newAccount(ctx, FirstStaff, password, true)
	if err != nil {
		return err
	}
	return s.store.DB.Write(ctx, "making the first member of staff", func(tx *gorm.DB) error {
		claim := tx.Model(&models.Settings{}).Where("NOT staff_made").Update("staff_made", true)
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
func (s *Accounts) AddStaff(ctx context.Context, email string) (string, error) {
	password := rand.Text()
	account, err := s.newAccount(ctx, email, password, true)
	if err != nil {
		return "", err
	}
	return password, s.store.DB.Write(ctx, "adding staff", account.insert)
}

// ResetStaff returns a new password, and ends the account's sign-ins.
func (s *Accounts) ResetStaff(ctx context.Context, email string) (string, error) {
	password := rand.Text()
	hash, err := hashPassword(ctx, password)
	if err != nil {
		return "", err
	}
	return password, s.changeStaff(ctx, email, func(tx *gorm.DB, account *Account) error {
		return tx.Model(account).Update("password_hash", hash).Error
	})
}

// RemoveStaff deletes the account and its sign-ins. Histories keep its address.
func (s *Accounts) RemoveStaff(ctx context.Context, email string) error {
	return s.changeStaff(ctx, email, func(tx *gorm.DB, account *Account) error { return tx.Delete(account).Error })
}

func (s *Accounts) changeStaff(ctx context.Context, email string, change func(*gorm.DB, *Account) error) error {
	return s.store.DB.Write(ctx, "changing staff", func(tx *gorm.DB) error {
		var account Account
		if err := tx.Where("email = ? AND staff", email).Take(&account).Error; errors.Is(err, gorm.ErrRecordNotFound) {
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
func (s *Accounts) Staff(ctx context.Context) (emails []string, err error) {
	err = s.store.DB.Read(ctx, "listing staff", func(q *gorm.DB) error {
		return q.Model(Account{}).Where("staff").Order("email").Pluck("email", &emails).Error
	})
	return emails, err
}
