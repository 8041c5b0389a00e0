package app

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"oneorder/internal/cashier"
	"oneorder/internal/stripe"
	"oneorder/models/payments"
)

// watchPayments starts every series at zero, so that an alert on its increase sees the first event.
func (m *Metrics) watchPayments(c *cashier.Cashier, log *slog.Logger) {
	calls := m.factory.NewCounterVec(prometheus.CounterOpts{
		Name: "oneorder_provider_calls_total", Help: "Calls to the payment provider, by result.",
	}, []string{"result"})
	for _, err := range []error{nil, stripe.RefusalError{}, stripe.ErrBusy, stripe.ErrNoAnswer} {
		calls.WithLabelValues(callResult(err))
	}
	if c.Provider != nil {
		c.Provider.OnCall = func(err error) { calls.WithLabelValues(callResult(err)).Inc() }
	}

	charges := m.factory.NewCounter(prometheus.CounterOpts{Name: "oneorder_charges_total", Help: "Charges that this instance has booked."})
	refunds := m.factory.NewCounterVec(prometheus.CounterOpts{
		Name: "oneorder_refunds_total", Help: "Refunds that this instance has booked, by the state that they reached.",
	}, []string{"state"})
	for _, state := range []payments.RefundState{payments.RefundPending, payments.RefundSucceeded, payments.RefundFailed, payments.RefundByHand} {
		refunds.WithLabelValues(string(state))
	}
	c.Payments.OnBooked = func(booked payments.Booked) {
		charges.Add(float64(booked.Charges))
		for _, state := range booked.Refunds {
			refunds.WithLabelValues(string(state)).Inc()
		}
	}

	m.registry.MustRegister(paymentGauges{
		books: c.Payments, log: log,
		troubles: prometheus.NewDesc("oneorder_payment_troubles", "Payments that wait for a person, by kind.", []string{"kind"}, nil),
		attempts: prometheus.NewDesc("oneorder_payment_attempts_open", "Attempts to pay that have not ended.", nil, nil),
		refunds:  prometheus.NewDesc("oneorder_refunds_unfinished", "Refunds that are being sent or are pending.", nil, nil),
	})
}

func callResult(err error) string {
	switch {
	case err == nil:
		return "ok"
	case errors.Is(err, stripe.ErrBusy):
		return "busy"
	case errors.Is(err, stripe.ErrNoAnswer):
		return "no-answer"
	}
	return "refused"
}

// paymentGauges reads the database at each scrape.
type paymentGauges struct {
	books                       *payments.Store
	log                         *slog.Logger
	troubles, attempts, refunds *prometheus.Desc
}

// gaugeTimeout is well inside Prometheus's default of 10 seconds for a scrape.
const gaugeTimeout = 2 * time.Second

func (g paymentGauges) Describe(out chan<- *prometheus.Desc) {
	out <- g.troubles
	out <- g.attempts
	out <- g.refunds
}

// Collect leaves the gauges out while the database fails. A zero would be false, and an error would hide all other metrics.
func (g paymentGauges) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), gaugeTimeout)
	defer cancel()
	troubles, troublesErr := g.books.Troubles(ctx)
	unfinished, unfinishedErr := g.books.Unfinished(ctx)
	if err := errors.Join(troublesErr, unfinishedErr); err != nil {
		g.log.Warn("the metrics lack the payment gauges", "error", err)
		return
	}
	for kind, count := range troubles {
		out <- prometheus.MustNewConstMetric(g.troubles, prometheus.GaugeValue, float64(count), string(kind))
	}
	out <- prometheus.MustNewConstMetric(g.attempts, prometheus.GaugeValue, float64(unfinished.Attempts))
	out <- prometheus.MustNewConstMetric(g.refunds, prometheus.GaugeValue, float64(unfinished.Refunds))
}
