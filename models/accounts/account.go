// Package accounts signs shoppers and staff up, in and out.
package accounts

import (
	"context"
	"errors"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"oneorder/internal/input"
	"oneorder/models"
)

// Why an account cannot be made or entered.
var (
	ErrEmailTaken    = errors.New("an account with this e-mail address exists already")
	ErrWrongPassword = errors.New("the e-mail address or the password is wrong")
)

// Accounts is one shop's accounts. It is safe for concurrent use, also by several processes.
type Accounts struct{ store *models.Store }

// New returns the accounts that are kept beside the store.
func New(store *models.Store) *Accounts { return &Accounts{store} }

// Account belongs to a shopper or to a member of staff.
type Account struct {
	ID           models.ShopperID
	Email        string // as input.Email spells it
	PasswordHash string
	Staff        bool
}

// SignUp makes a shopper's account.
func (s *Accounts) SignUp(ctx context.Context, email, password string) (Account, error) {
	account, err := s.newAccount(ctx, email, password, false)
	if err != nil {
		return Account{}, err
	}
	return account, s.store.DB.Write(ctx, "signing up", account.insert)
}

func (s *Accounts) newAccount(ctx context.Context, email, password string, staff bool) (Account, error) {
	hash, err := hashPassword(ctx, password)
	return Account{models.NewShopperID(s.store.Now().UTC()), email, hash, staff}, err
}

func (a Account) insert(tx *gorm.DB) error {
	result := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&a)
	if result.Error == nil && result.RowsAffected == 0 {
		return ErrEmailTaken
	}
	return result.Error
}

// Authenticate returns the account that has this address and password. It takes as long for an unknown
// address as for a wrong password. An upgraded shop may have two spellings of one address, and both are tried.
func (s *Accounts) Authenticate(ctx context.Context, typedEmail, password string) (Account, error) {
	var accounts []Account
	err := s.store.DB.Read(ctx, "reading an account", func(q *gorm.DB) error {
		return q.Where("email IN ?", input.EmailSpellings(typedEmail)).Order("email DESC").Find(&accounts).Error
	})
	if err != nil {
		return Account{}, err
	}
	if len(accounts) == 0 {
		return Account{}, checkPassword(ctx, password, "")
	}
	for _, account := range accounts {
		if err := checkPassword(ctx, password, account.PasswordHash); !errors.Is(err, ErrWrongPassword) {
			return account, err
		}
	}
	return Account{}, ErrWrongPassword
}
