package cli

import (
	"errors"
	"net"
	"net/url"
	"strings"

	"oneorder/internal/app"
	"oneorder/internal/input"
	"oneorder/internal/stripe"
	"oneorder/models/payments"
)

// CardFlags is the flags that set up card payment. No message repeats their values, for two are secrets.
type CardFlags struct {
	StripeKey           string `placeholder:"KEY" help:"Stripe's secret key, to take cards. Without it, only a local demo takes them, with test money."`
	StripeWebhookSecret string `placeholder:"SECRET" help:"The signing secret of the webhook at /webhooks/stripe."`
	StripeURL           string `placeholder:"URL" help:"A stand-in for Stripe's API."`
	PublicURL           string `placeholder:"URL" help:"The shop's address as shoppers see it, to which Stripe sends them back."`
}

func (c CardFlags) cards() (app.Cards, error) {
	key, secret := input.Trim(c.StripeKey), input.Trim(c.StripeWebhookSecret)
	api, public := strings.TrimRight(input.Trim(c.StripeURL), "/"), strings.TrimRight(input.Trim(c.PublicURL), "/")
	var missing []string
	if secret == "" {
		missing = append(missing, "--stripe-webhook-secret")
	}
	if public == "" {
		missing = append(missing, "--public-url")
	}
	var problem string
	switch {
	case key == "" && (secret != "" || api != ""):
		problem = "--stripe-webhook-secret and --stripe-url need --stripe-key"
	case key == "":
		return app.Cards{}, nil
	case missing != nil:
		problem = "--stripe-key needs " + strings.Join(missing, " and ") + "; see docs/payment.md"
	case strings.HasPrefix(key, "pk_"), api == "" && !strings.HasPrefix(key, "sk_") && !strings.HasPrefix(key, "rk_"):
		problem = "--stripe-key must be a secret key, which starts with sk_ or rk_"
	case !strings.EqualFold(stripe.Origin(public), public):
		problem = "--public-url must be like https://shop.example.com, with no path"
	case api != "" && stripe.Origin(api) == "":
		problem = "--stripe-url must be like http://127.0.0.1:12111"
	case api != "" && stripe.IsLive(key) && !private(api):
		problem = "--stripe-url must use https with a live key, or the key would cross the network in the clear"
	default:
		return app.Cards{Stripe: stripe.Options{Key: key, WebhookSecret: secret, URL: api}, PublicURL: public}, nil
	}
	return app.Cards{}, errors.New(problem)
}

// private reports whether a request to the address is encrypted, or stays on this machine.
func private(address string) bool {
	u, _ := url.Parse(address) // the caller has checked it
	return u.Scheme == "https" || u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()
}

// describeCards is for the lines that the shop prints when it starts.
func describeCards(account payments.Account) string {
	name := map[payments.Provider]string{
		payments.Stripe: "Stripe", payments.StandIn: "a stand-in for Stripe", payments.BuiltIn: "the built-in test provider",
	}[account.Provider]
	if account.Live {
		return name + ", live"
	}
	return name + "; no money moves"
}
