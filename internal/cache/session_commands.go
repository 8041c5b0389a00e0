package cache

import (
	"context"
	"errors"
)

// These are the commands that a scheme can send. Each adds the shop's prefix to its key, and none
// can make a key without a lifetime. A missing key reads as "", not as an error.

// Get reads a key, with GET.
func (s *Session) Get(ctx context.Context, key string) (string, error) {
	return s.text(ctx, Get, Entry{Key: key})
}

// Take reads and deletes a key in one step, with GETDEL. Of all who try at once, only one gets the value.
func (s *Session) Take(ctx context.Context, key string) (string, error) {
	return s.text(ctx, Take, Entry{Key: key})
}

// Set writes a key, with SET.
func (s *Session) Set(ctx context.Context, e Entry) error {
	return s.exchange(ctx, s.client.command(Set, e))
}

// Claim takes a lock: it writes a key only if the key is missing, with SET NX GET. It returns the
// value that was there already, or "" if it wrote the key.
func (s *Session) Claim(ctx context.Context, e Entry) (string, error) {
	holder, err := s.text(ctx, Claim, e)
	if !errors.Is(err, ErrSkipped) {
		s.claimed = true // Even after a timeout, Redis may have written the key.
	}
	return holder, err
}

// Delete removes a key, with DEL.
func (s *Session) Delete(ctx context.Context, key string) error {
	return s.exchange(ctx, s.client.command(Delete, Entry{Key: key}))
}

// Release writes the given entries and then frees a lock, in one round trip. It deletes the lock only
// if it still has the claim's value, because the lock may have expired and gone to someone else.
//
// Once a claim has been sent, the release is sent too, even if the session has given up on Redis. A
// lock that stayed behind would make the next request wait for nothing.
func (s *Session) Release(ctx context.Context, claim Entry, first ...Entry) error {
	cmds := make([]*Command, 0, len(first)+1)
	for _, e := range first {
		cmds = append(cmds, s.client.command(Set, e))
	}
	cmds = append(cmds, s.client.command(Release, claim))
	if s.claimed {
		return s.send(ctx, cmds)
	}
	return s.exchange(ctx, cmds...)
}

// text sends one command and returns its reply.
func (s *Session) text(ctx context.Context, op Op, e Entry) (string, error) {
	cmd := s.client.command(op, e)
	if err := s.exchange(ctx, cmd); err != nil {
		return "", err
	}
	return cmd.Reply, nil
}
