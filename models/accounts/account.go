// Package accounts signs shoppers and staff up, in and out.
package accounts

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"oneorder/internal/input"
	"oneorder/models"
	"oneorder/models/db"
)

// SignInLifetime is how long a sign-in lasts, as a cookie or as an API token.
const SignInLifetime = 30 * 24 * time.Hour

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

// SignIn is stored by the hash of its token, so a copy of the database signs nobody in.
type SignIn struct {
	TokenHash string `gorm:"primaryKey"`
	AccountID models.ShopperID
	ExpiresAt models.Time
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

// Authenticate takes as long for an unknown address as for a wrong password.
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

// StartSignIn returns a token for an account that has just been authenticated.
func (s *Accounts) StartSignIn(ctx context.Context, account Account) (string, error) {
	token := rand.Text()
	return token, s.store.DB.Write(ctx, "signing in", func(tx *gorm.DB) error {
		// A reset may have come since the password was checked.
		err := tx.Where("id = ? AND password_hash = ?", account.ID, account.PasswordHash).Take(new(Account)).Error
		if errors.Is(err, gorm.ErrRecordNotFound) {
			return ErrWrongPassword
		} else if err != nil {
			return err
		}
		if err := tx.Where("account_id = ? AND expires_at < ?", account.ID, s.store.Now()).Delete(SignIn{}).Error; err != nil {
			return err
		}
		return tx.Create(&SignIn{hashToken(token), account.ID, s.store.Now().Add(SignInLifetime)}).Error
	})
}

// SignedIn returns the account that a token is signed in to, or an empty one.
func (s *Accounts) SignedIn(ctx context.Context, token string) (Account, error) {
	return db.Get(ctx, s.store.DB, "reading a sign-in", func(q *gorm.DB) (account Account, err error) {
		err = q.Select("id", "email", "staff").Joins("JOIN sign_ins ON account_id = id").
			Find(&account, "token_hash = ? AND expires_at > ?", hashToken(token), s.store.Now()).Error
		return account, err
	})
}

// EndSignIn makes a token worthless.
func (s *Accounts) EndSignIn(ctx context.Context, token string) error {
	return s.store.DB.Write(ctx, "signing out", func(tx *gorm.DB) error { return tx.Delete(&SignIn{TokenHash: hashToken(token)}).Error })
}

func hashToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}
