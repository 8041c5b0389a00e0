package stripe

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	stripego "github.com/stripe/stripe-go/v85"

	"oneorder/models/payments"
)

// A call fails in one of two ways. After ErrNoAnswer the provider may or may not have acted, and the
// call must be repeated under the same key. After a RefusalError it has definitely not.
var (
	ErrNoAnswer = errors.New("the payment provider gave no answer")
	// ErrBusy says that a copy of the call is under way, or that the shop calls too often.
	ErrBusy = fmt.Errorf("%w: it is busy", ErrNoAnswer)
	// ErrKeyFailed says that the provider has stored a failure of its own under the key, and only replays that.
	ErrKeyFailed = fmt.Errorf("%w: it replays a failure", ErrNoAnswer)

	errCrowded    = fmt.Errorf("%w: %d calls are waiting for it", ErrNoAnswer, MaxCalls)
	errUnreadable = fmt.Errorf("%w that can be read", ErrNoAnswer)
)

// RefusalError is a call that the provider has turned down.
type RefusalError struct{ Code payments.Reason }

func (e RefusalError) Error() string { return "the payment provider refused: " + string(e.Code) }

// The refusals that the shop acts on.
var (
	ErrMissing         = RefusalError{payments.Reason(stripego.ErrorCodeResourceMissing)}
	ErrAlreadyRefunded = RefusalError{payments.Reason(stripego.ErrorCodeChargeAlreadyRefunded)}
)

// classify keeps none of the provider's own words, because those about a wrong key repeat a part of it.
func classify(err error) error {
	if err == nil {
		return nil
	} else if network, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("%w: %s", ErrNoAnswer, network.Err.Error())
	}
	answer, ok := errors.AsType[*stripego.Error](err)
	if !ok {
		return errUnreadable
	}
	switch status := answer.HTTPStatusCode; {
	case status == http.StatusConflict, status == http.StatusTooManyRequests, answer.Code == stripego.ErrorCodeRateLimit:
		return ErrBusy
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return fmt.Errorf("%w: it does not accept the key (status %d)", ErrNoAnswer, status)
	case status < http.StatusInternalServerError:
		return RefusalError{payments.Reason(cmp.Or(string(answer.Code), string(answer.Type), "refused"))}
	case answer.LastResponse.Header.Get("Idempotent-Replayed") == "true":
		return ErrKeyFailed
	default:
		return fmt.Errorf("%w: status %d", ErrNoAnswer, status)
	}
}
