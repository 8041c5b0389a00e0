package inprocess

import (
	"strings"
	"sync"
)

// sqlLog tells whose SQL a statement is. The order writer runs on its own goroutine, with no request's
// context. But only one request moves at a time, so every statement belongs to the one that does.
type sqlLog struct {
	mu     sync.Mutex
	moving *request // nil if none is
}

// follow gives the next statements to r. It returns the request that was followed before.
func (l *sqlLog) follow(r *request) (before *request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	before, l.moving = l.moving, r
	return before
}

func (l *sqlLog) add(statement string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if r := l.moving; r != nil {
		r.Cost.SQL++
		r.statements = append(r.statements, strings.Join(strings.Fields(statement), " "))
	}
}

// take returns a request's statements since the last call.
func (l *sqlLog) take(r *request) (statements []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	statements, r.statements = r.statements, nil
	return statements
}
