package app

import (
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"oneorder/internal/cache"
	"oneorder/internal/checkout"
)

// Metrics serves one shop's figures to Prometheus.
type Metrics struct {
	http.Handler
	registry    *prometheus.Registry
	factory     promauto.Factory
	submissions *prometheus.CounterVec
	latency     *prometheus.HistogramVec
	batches     prometheus.Histogram
}

// NewMetrics returns metrics for Settings.Metrics.
func NewMetrics() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(registry)
	return &Metrics{
		Handler:  promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		registry: registry, factory: factory,
		submissions: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "oneorder_submissions_total", Help: "Submissions, by outcome and the layer that decided it.",
		}, []string{"outcome", "layer"}),
		latency: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "oneorder_submission_duration_seconds", Help: "Time from a submission to its outcome.",
			Buckets: prometheus.ExponentialBuckets(0.00025, 2, 17),
		}, []string{"outcome"}),
		batches: factory.NewHistogram(prometheus.HistogramOpts{
			Name: "oneorder_batch_size", Help: "Submissions decided in one transaction.",
			Buckets: prometheus.ExponentialBuckets(1, 2, 9),
		}),
	}
}

func (m *Metrics) submission(r checkout.Report, took time.Duration) {
	m.submissions.WithLabelValues(string(r.Outcome), string(r.Layer)).Inc()
	m.latency.WithLabelValues(string(r.Outcome)).Observe(took.Seconds())
}

func (m *Metrics) batch(size int) { m.batches.Observe(float64(size)) }

func (m *Metrics) watch(redis *cache.Client) {
	m.factory.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "oneorder_redis_up", Help: "1 while Redis is in use, 0 while it is left out because it fails or refuses commands.",
	}, func() float64 {
		if redis.Up() {
			return 1
		}
		return 0
	})
}
