package inprocess

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"oneorder/internal/checkout"
	"oneorder/internal/lab"
	"oneorder/internal/lab/throwaway"
	"oneorder/internal/shopper"
	"oneorder/models"
)

// product is what every scenario orders.
const product = "mug"

// target is a lab.Target: a throwaway shop behind a real HTTP server on a loopback port.
type target struct {
	shop      *throwaway.Shop
	scheme    *checkout.Scheme
	server    *http.Server
	transport *http.Transport
	site      string
	inFlight  sync.WaitGroup

	requests  sync.Map     // of *request, by its tag
	now       atomic.Int64 // the shop's clock, in Unix nanoseconds
	redisDown atomic.Bool
	sql       sqlLog

	ended    context.Context // its cause says why the run failed, if it did
	end      context.CancelCauseFunc
	patience time.Duration // for each step
	watchdog *time.Timer
}

func openTarget(ctx context.Context, factory *throwaway.Factory, scheme *checkout.Scheme, patience time.Duration) (t *target, err error) {
	t = &target{scheme: scheme, patience: patience, transport: &http.Transport{DisableCompression: true}}
	t.now.Store(time.Now().UnixNano())
	if t.shop, err = factory.Open(ctx, t.options()); err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, errors.Join(err, t.shop.Close())
	}
	t.watch(ctx)
	t.site = "http://" + listener.Addr().String()
	t.server = &http.Server{Handler: t, ReadHeaderTimeout: time.Minute}
	go func() { _ = t.server.Serve(listener) }() // it ends with close
	return t, nil
}

func (t *target) close() error {
	t.watchdog.Stop()
	hung := errors.Is(context.Cause(t.ended), errHung)
	t.end(nil)
	if !hung {
		throwaway.Await(&t.inFlight, t.patience)
	}
	return errors.Join(t.server.Close(), t.shop.Close())
}

func (t *target) NewBrowser() *shopper.Browser { return shopper.NewBrowser(t.site, t.transport) }

func (t *target) OpenForm(ctx context.Context, r *lab.Request, details shopper.Details, fillCart bool) (lab.Form, error) {
	if fillCart {
		if err := r.Browser.Add(ctx, product, 1); err != nil {
			return nil, err
		}
	}
	form, err := t.tag(&request{Request: r}).Checkout(ctx, details)
	return checkoutForm{form}, err
}

func (t *target) Submit(ctx context.Context, r *lab.Request, form lab.Form) (lab.Reply, error) {
	sent := &request{Request: r}
	page, err := t.tag(sent).Submit(ctx, form.(checkoutForm).Form)
	if err != nil {
		return lab.Reply{}, err
	}
	reply := lab.Reply{
		Failed:     page.Status >= http.StatusInternalServerError,
		OnOrder:    page.IsOrder(),
		NamesOrder: page.Order() != "",
		Told:       cmp.Or(page.Outcome(), string(models.Unknown)),
		Cause:      string(sent.report.Outcome) + "-" + string(sent.report.Layer),
	}
	if page.Outcome() == string(models.Ask) {
		reply.Yes = checkoutForm{page.Press("[name=again]")}
	}
	return reply, nil
}

// Settle has nothing to wait for, because this shop answers only after its commit.
func (t *target) Settle(context.Context) error { return nil }

func (t *target) State(ctx context.Context) (lab.State, error) {
	moving := t.sql.follow(nil) // the lab's own query is no request's cost
	defer t.sql.follow(moving)
	keys, keysErr := t.shop.Keys()
	orders, err := t.shop.Store.StandingOrders(ctx, 0)
	return lab.State{Orders: orders, Keys: keys}, errors.Join(keysErr, err)
}
