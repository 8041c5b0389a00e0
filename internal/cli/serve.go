package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strings"

	"golang.org/x/sync/errgroup"

	"oneorder/internal/app"
	"oneorder/internal/checkout"
	"oneorder/models/accounts"
)

// Serve is the default command.
type Serve struct {
	Addr           string   `default:"127.0.0.1:8080" help:"Address to listen on."`
	Scheme         string   `default:"layered" enum:"${schemes}" help:"Protection of the checkout form: ${enum}. Only layered is safe."`
	Lab            *bool    `negatable:"" help:"Serve /lab to everyone. By default it answers only direct requests from this machine, and only in a local demo: a loopback address, SQLite and no trusted proxy."`
	MetricsAddr    string   `placeholder:"ADDR" help:"Address for Prometheus metrics."`
	RateLimit      float64  `default:"500" help:"Requests a second for each client address; 0 for no limit."`
	TrustedProxies []string `placeholder:"CIDR" help:"Addresses or ranges of the proxies whose X-Forwarded-For is believed."`

	CardFlags
}

// SchemeNames lists the values of --scheme.
func SchemeNames() string {
	var names []string
	for _, scheme := range checkout.Schemes() {
		names = append(names, scheme.Name)
	}
	return strings.Join(names, ", ")
}

// Run serves until ctx ends.
func (s *Serve) Run(ctx context.Context, flags *DataFlags) (err error) {
	settings, err := s.settings(flags)
	if err != nil {
		return err
	}
	tuneRuntime()

	// Both ports are taken first, so that a busy one leaves no new database behind.
	listener, err := app.Listen("--addr", s.Addr)
	if err != nil {
		return err
	}
	var metrics net.Listener
	if s.MetricsAddr != "" {
		if metrics, err = app.Listen("--metrics-addr", s.MetricsAddr); err != nil {
			return err
		}
		settings.Metrics = app.NewMetrics()
	}
	settings.LocalDemo, settings.PublicLab = s.localDemo(listener, flags), s.Lab != nil && *s.Lab
	settings.Cards.BuiltIn = settings.LocalDemo && settings.Cards.Stripe.Key == ""
	if settings.LocalDemo || settings.PublicLab {
		settings.Lab = app.NewLab(settings.Redis, nil)
		context.AfterFunc(ctx, settings.Lab.PrivateShops.CloseAll) // a request that a tester holds must not hold up the stop
		defer func() { err = errors.Join(err, settings.Lab.Close()) }()
	}
	shop, err := app.Open(ctx, settings)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, shop.Close()) }()
	passwordHere, err := app.MakeFirstStaff(ctx, shop.Accounts, flags.Data)
	if err != nil {
		return err
	}

	fmt.Printf("OneOrder is at http://%s\n  database  %s\n  Redis     %s\n  scheme    %s\n", listener.Addr(), shop.Store.DB, settings.Redis, s.Scheme)
	if provider := shop.Cashier.Provider; provider != nil {
		fmt.Printf("  cards     %s\n", describeCards(provider.Account))
	}
	if settings.Lab != nil {
		fmt.Printf("  lab       http://%s/lab\n", listener.Addr())
	}
	if passwordHere {
		fmt.Printf("  desk      sign in as %s; the password is in %s\n", accounts.FirstStaff, app.PasswordFile(flags.Data))
	}
	servers, running := errgroup.WithContext(ctx)
	servers.Go(func() error { return app.Serve(running, listener, shop, flags.log()) })
	if metrics != nil {
		fmt.Printf("  metrics   http://%s/metrics\n", metrics.Addr())
		servers.Go(func() error { return app.Serve(running, metrics, settings.Metrics, flags.log()) })
	}
	return servers.Wait()
}

// localDemo reports whether nothing in the flags suggests a real shop. --no-lab does.
func (s *Serve) localDemo(listener net.Listener, flags *DataFlags) bool {
	if s.Lab != nil && !*s.Lab {
		return false
	}
	return listener.Addr().(*net.TCPAddr).IP.IsLoopback() && flags.DatabaseURL == "" && len(s.TrustedProxies) == 0
}

func (s *Serve) settings(flags *DataFlags) (settings app.Settings, err error) {
	if s.RateLimit < 0 {
		return settings, errors.New("--rate-limit cannot be negative; 0 switches it off")
	}
	settings = app.Settings{Database: flags.database(), Scheme: checkout.SchemeNamed(s.Scheme), RateLimit: s.RateLimit}
	for _, proxy := range s.TrustedProxies {
		proxy = strings.TrimSpace(proxy)
		if ip, err := netip.ParseAddr(proxy); err == nil {
			proxy = netip.PrefixFrom(ip, ip.BitLen()).String()
		}
		_, network, err := net.ParseCIDR(proxy)
		if err != nil {
			return settings, fmt.Errorf("--trusted-proxies: %q is not an address like 10.0.0.5 or a range like 10.0.0.0/24", proxy)
		}
		settings.Proxies = append(settings.Proxies, network)
	}
	if settings.Cards, err = s.cards(); err != nil {
		return settings, err
	}
	settings.Redis, err = flags.redis()
	return settings, err
}
