package cashier

import (
	"context"
	"errors"

	"oneorder/internal/stripe"
	"oneorder/models"
	"oneorder/models/payments"
)

// Returned is for a shopper who comes back from an attempt's page, and who may say that it is paid.
// If the provider cannot be asked, that is no error: the order is then shown as being confirmed.
func (c *Cashier) Returned(ctx context.Context, attemptID string, saysPaid bool) (*payments.Books, error) {
	ctx, cancel := forRequest(ctx)
	defer cancel()
	books, err := c.Payments.OfAttempt(ctx, attemptID)
	if err != nil {
		return nil, err
	}
	attempt := *books.Attempt(attemptID)
	if attempt.State == payments.AttemptPaid {
		return books, nil
	}
	if books, err = c.askAbout(ctx, books, attempt); err != nil && saysPaid {
		return c.Payments.Take(books, payments.AwaitConfirmation(attemptID))
	}
	return books, nil
}

// Notice is for the provider's webhook. After an error the provider should send the notice again.
func (c *Cashier) Notice(ctx context.Context, body []byte, signature string) error {
	ctx, cancel := forRequest(ctx)
	defer cancel()
	notice, err := c.Provider.ReadNotice(body, signature)
	switch {
	case notice.SessionID != "":
		err = c.sessionChanged(ctx, notice.SessionID)
	case notice.ChargeID != "":
		err = c.refundsChanged(ctx, notice.ChargeID)
	}
	if errors.Is(err, stripe.ErrMissing) || errors.Is(err, ErrOtherProvider) || errors.Is(err, models.ErrNotFound) { // it is about nothing of this shop's
		return nil
	}
	return err
}

// sessionChanged finds the order by the attempt's ID, which the shop has stored before the session existed.
func (c *Cashier) sessionChanged(ctx context.Context, id string) error {
	session, err := c.Provider.Session(ctx, id)
	if err != nil {
		return err
	}
	books, err := c.Payments.OfAttempt(ctx, session.Attempt)
	if errors.Is(err, models.ErrNotFound) && session.State == payments.Paid {
		return c.Payments.ListStray(ctx, c.Provider.Account, session)
	} else if err != nil || !c.serves(*books.Attempt(session.Attempt)) {
		return err
	}
	_, err = c.Payments.Take(books, payments.BookSession(session))
	return err
}

func (c *Cashier) refundsChanged(ctx context.Context, chargeID string) error {
	books, err := c.Payments.OfCharge(ctx, chargeID)
	if err != nil {
		return err
	}
	for _, charge := range books.Charges() {
		if charge.Charge.ID == chargeID {
			_, err = c.readRefunds(ctx, books, charge)
		}
	}
	return err
}
