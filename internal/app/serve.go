package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"
)

// Listen fails with one plain line.
func Listen(flag, address string) (net.Listener, error) {
	listener, err := net.Listen("tcp", address)
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		return nil, fmt.Errorf("cannot listen on %s (%w); choose another address with %s", address, failed.Err, flag)
	}
	return listener, err
}

// Serve answers requests until ctx ends, and then finishes those in flight.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler, log *slog.Logger) error {
	server := &http.Server{
		Handler:        handler,
		ErrorLog:       slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		MaxHeaderBytes: 64 << 10,
		ReadTimeout:    30 * time.Second, // for headers and body: 64 KiB over a very poor line
		WriteTimeout:   60 * time.Second, // well past the longest wait for the lock and the writer
		IdleTimeout:    2 * time.Minute,  // longer than a proxy's, so that the proxy closes first
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 25*time.Second) // supervisors kill after 30
	defer cancel()
	return server.Shutdown(grace)
}
