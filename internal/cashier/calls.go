package cashier

import (
	"context"
	"errors"

	"oneorder/internal/stripe"
	"oneorder/models/payments"
)

// Each function here asks the provider one thing, and books the answer. It returns the books as they
// then are, also with an error. A payment that the provider does not know gives ErrOtherProvider, for
// the shop's key is then that of another account.

// askAbout learns where an attempt stands. Until its session is known, that means repeating the first call.
func (c *Cashier) askAbout(ctx context.Context, books *payments.Books, a payments.Attempt) (*payments.Books, error) {
	switch {
	case !c.serves(a):
		return books, ErrOtherProvider
	case a.State == payments.AttemptCreating:
		return c.createSession(ctx, books, a)
	case a.SessionID == "": // it ended without one
		return books, nil
	}
	session, err := c.Provider.Session(ctx, a.SessionID)
	if errors.Is(err, stripe.ErrMissing) {
		return books, ErrOtherProvider
	} else if err != nil {
		return books, err
	}
	if a.Confirming && session.State == payments.Open {
		return c.Payments.Take(books, payments.DenyConfirmation(a.ID, session.URL))
	}
	return c.Payments.Take(books, payments.BookSession(session))
}

func (c *Cashier) createSession(ctx context.Context, books *payments.Books, a payments.Attempt) (*payments.Books, error) {
	session, err := c.Provider.CreateSession(ctx, a.ID, a)
	if refusal, refused := errors.AsType[stripe.RefusalError](err); refused {
		books, err = c.Payments.Take(books, payments.Abandon(a.ID, refusal.Code))
		return books, errors.Join(refusal, err)
	} else if errors.Is(err, stripe.ErrKeyFailed) {
		return c.Payments.Take(books, payments.Abandon(a.ID, payments.ProviderFailed))
	} else if err != nil {
		return books, err
	}
	session.Attempt = a.ID
	return c.Payments.Take(books, payments.BookSession(session))
}

// closePage makes sure that an attempt cannot be paid any more, or finds that it has been.
func (c *Cashier) closePage(ctx context.Context, books *payments.Books, a payments.Attempt) (*payments.Books, error) {
	if !c.serves(a) {
		return books, ErrOtherProvider
	}
	session, err := c.Provider.ExpireSession(ctx, a.SessionID)
	if _, refused := errors.AsType[stripe.RefusalError](err); refused { // it is not open
		return c.askAbout(ctx, books, a)
	} else if err != nil {
		return books, err
	}
	return c.Payments.Take(books, payments.BookSession(session))
}

func (c *Cashier) readRefunds(ctx context.Context, books *payments.Books, charge payments.Attempt) (*payments.Books, error) {
	if !c.serves(charge) {
		return books, ErrOtherProvider
	}
	outcomes, err := c.Provider.Refunds(ctx, charge.Charge.ID)
	if errors.Is(err, stripe.ErrMissing) {
		return books, ErrOtherProvider
	} else if err != nil {
		return books, err
	}
	return c.Payments.Take(books, payments.BookRefunds(charge, outcomes...))
}

// sendRefund reads the charge's refunds first. An earlier call may have lost its reply, so long ago
// that the provider has forgotten its key.
func (c *Cashier) sendRefund(ctx context.Context, books *payments.Books, charge payments.Attempt) (*payments.Books, error) {
	books, err := c.readRefunds(ctx, books, charge)
	if err != nil || books.Unsent(charge) == nil {
		return books, err
	}
	// While a slow provider was listing them, an agent may have given the money back in another way.
	fresh, err := c.Payments.Books(ctx, books.Order)
	if err != nil {
		return books, err
	}
	books = fresh
	refund := books.Unsent(charge)
	if refund == nil {
		return books, nil
	}
	outcome, err := c.Provider.Refund(ctx, refund.ID, charge.Charge.ID)
	refusal, refused := errors.AsType[stripe.RefusalError](err)
	switch {
	case errors.Is(err, stripe.ErrAlreadyRefunded):
		if books, err = c.readRefunds(ctx, books, charge); err != nil {
			return books, err
		}
		return c.Payments.Take(books, payments.EndRefund(refund.ID, payments.RefundSucceeded, ""))
	case refused:
		return c.Payments.Take(books, payments.EndRefund(refund.ID, payments.RefundFailed, refusal.Code))
	case errors.Is(err, stripe.ErrKeyFailed):
		return c.Payments.Take(books, payments.RenewKey(refund.ID))
	case err != nil:
		return books, err
	}
	return c.Payments.Take(books, payments.BookRefunds(charge, outcome))
}
