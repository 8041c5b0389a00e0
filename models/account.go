package models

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
)

// SignInLifetime is how long a sign-in lasts, as a cookie or as an API token.
const SignInLifetime = 30 * 24 * time.Hour

// Why an account cannot be made or entered.
var (
	ErrEmailTaken    = errors.New("an account with this e-mail address exists already")
	ErrWrongPassword = errors.New("the e-mail address or the password is wrong")
)

// Account belongs to a shopper or to a member of staff.
type Account struct {
	ID           ShopperID
	Email        string // as input.Email spells it
	PasswordHash string
	Staff        bool
}

// SignIn is stored by the hash of its token, so a copy of the database signs nobody in.
type SignIn struct {
	TokenHash string `gorm:"primaryKey"`
	AccountID ShopperID
	ExpiresAt Time
}

// SignUp makes a shopper's account.
func (s *Store) SignUp(ctx context.Context, email, password string) (Account, error) {
	account, err := s.newAccount(email, password, false)
	if err != nil {
		return Account{}, err
	}
	return account, s.write(ctx, account.insert)
}

func (s *Store) newAccount(email, password string, staff bool) (Account, error) {
	hash, err := s.hashPassword(password)
	return Account{NewShopperID(s.opts.Clock.Now()), email, hash, staff}, err
}

func (a Account) insert(tx *gorm.DB) error {
	result := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&a)
	if result.Error == nil && result.RowsAffected == 0 {
		return ErrEmailTaken
	}
	return result.Error
}

// Authenticate takes as long for an unknown address as for a wrong password.
func (s *Store) Authenticate(ctx context.Context, typedEmail, password string) (Account, error) {
	var accounts []Account
	err := s.read(ctx, func(db *gorm.DB) error {
		return db.Where("email IN ?", input.EmailSpellings(typedEmail)).Order("email DESC").Find(&accounts).Error
	})
	if err != nil {
		return Account{}, err
	}
	if len(accounts) == 0 {
		return Account{}, s.checkPassword(password, "")
	}
	for _, account := range accounts {
		if err := s.checkPassword(password, account.PasswordHash); !errors.Is(err, ErrWrongPassword) {
			return account, err
		}
	}
	return Account{}, ErrWrongPassword
}

// StartSignIn returns a token for an account that has just been authenticated.
func (s *Store) StartSignIn(ctx context.Context, account Account) (string, error) {
	token := rand.Text()
	return token, s.write(ctx, func(tx *gorm.DB) error {
		// A reset may have come since the password was checked.
		err := tx.Where("id = ? AND password_hash = ?", account.ID, account.PasswordHash).Take(new(Account)).Error
		if errors.Is(err, ErrNotFound) {
			return ErrWrongPassword
		} else if err != nil {
			return err
		}
		if err := tx.Where("account_id = ? AND expires_at < ?", account.ID, s.now()).Delete(SignIn{}).Error; err != nil {
			return err
		}
		return tx.Create(&SignIn{hashToken(token), account.ID, s.now().add(SignInLifetime)}).Error
	})
}

// SignedIn returns the account that a token is signed in to, or an empty one.
func (s *Store) SignedIn(ctx context.Context, token string) (account Account, err error) {
	err = s.read(ctx, func(db *gorm.DB) error {
		return eachRow(db.Raw(`SELECT id, email, staff FROM sign_ins JOIN accounts ON id = account_id
			WHERE token_hash = ? AND expires_at > ?`, hashToken(token), s.now()),
			func() {}, &account.ID, &account.Email, &account.Staff)
	})
	return account, err
}

// EndSignIn makes a token worthless.
func (s *Store) EndSignIn(ctx context.Context, token string) error {
	return s.write(ctx, func(tx *gorm.DB) error { return tx.Delete(&SignIn{TokenHash: hashToken(token)}).Error })
}

func hashToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}
