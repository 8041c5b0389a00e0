package accounts

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"time"

	"gorm.io/gorm"

	"oneorder/models"
)

// SignInLifetime is how long a sign-in lasts, as a cookie or as an API token.
const SignInLifetime = 30 * 24 * time.Hour

// SignIn is stored by the hash of its token, so a copy of the database signs nobody in.
type SignIn struct {
	TokenHash string `gorm:"primaryKey"`
	AccountID models.ShopperID
	ExpiresAt models.Time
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
	return s.store.DB.Get(ctx, "reading a sign-in", func(q *gorm.DB) (account Account, err error) {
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
