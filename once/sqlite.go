package once

import (
	"cmp"
	"context"
	"database/sql"
	"errors"

	"oneorder/internal/batch"
)

// maxShared bounds the calls in one commit, and so the time for which other writers are kept out.
const maxShared = 256

// sqliteEngine lets waiting calls share a commit. A call takes the turn, runs under a savepoint in
// the open transaction, passes the turn on, and waits for the commit. The call that opened the
// transaction then queues for the turn again, behind all that are waiting, and commits.
type sqliteEngine struct {
	pool    *sql.DB
	table   string
	lock    string                // takes the write lock
	lookups *batch.Queue[*lookup] // nil unless the database is in WAL mode

	turn chan struct{} // held by whoever has sent to it; Go serves senders in order
	open *group        // guarded by turn
}

// group is the calls of one transaction. They read err after done is closed.
type group struct {
	*transaction
	room int // how many more calls may join
	err  error
	done chan struct{}
}

func openSQLite(ctx context.Context, pool *sql.DB, table, create string) (engine, error) {
	var timeout int
	if err := pool.QueryRowContext(ctx, "PRAGMA busy_timeout").Scan(&timeout); err != nil {
		return nil, err
	}
	wait := ""
	if timeout == 0 { // Some drivers do not wait for another process's lock unless they are told to.
		wait = "PRAGMA busy_timeout = 5000; "
	}
	if _, err := pool.ExecContext(ctx, wait+create); err != nil {
		return nil, err
	}
	// A transaction can wait for the write lock only before its first read, so it starts with an empty write.
	e := &sqliteEngine{pool: pool, table: table, lock: wait + "DELETE FROM " + table + " WHERE 0", turn: make(chan struct{}, 1)}

	// In other modes a reader holds up the writer. With ":memory:", it would even open another database.
	var mode string
	err := pool.QueryRowContext(ctx, wait+"PRAGMA journal_mode").Scan(&mode)
	if mode == "wal" {
		e.lookups = batch.NewQueue(maxShared, 64, e.lookUp)
	}
	return e, err
}

func (e *sqliteEngine) transact(ctx context.Context, work func(*transaction) error) (err error) {
	select {
	case e.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	opener := e.open == nil
	if opener {
		if e.open, err = e.begin(ctx); err != nil {
			<-e.turn
			return wrap("beginning", err)
		}
	}

	g, keep := e.open, false
	defer func() { // This also runs after a panic or runtime.Goexit.
		if !keep {
			g.run("ROLLBACK TO once")
		}
		g.run("RELEASE once")
		e.leave(g, opener)
		if g.err != nil { // Even a replay or a refusal may rest on a write that has now been undone.
			err = errors.Join(err, wrap("committing", g.err))
		}
	}()
	g.run("SAVEPOINT once")
	if g.err == nil {
		err = work(g.transaction)
		keep = err == nil
	}
	return err
}

func (e *sqliteEngine) begin(ctx context.Context) (*group, error) {
	t, err := begin(ctx, e.pool)
	if err != nil {
		return nil, err
	}
	t.shared, t.prepared = true, map[string]*sql.Stmt{}
	var defers bool
	if _, err = t.Exec(e.lock); err == nil {
		err = t.QueryRow("SELECT EXISTS (SELECT 1 FROM sqlite_master WHERE sql LIKE '%INITIALLY%DEFERRED%')").Scan(&defers)
	}
	if err != nil {
		t.close()
		return nil, err
	}
	g := &group{transaction: t, room: maxShared, done: make(chan struct{})}
	if defers { // A deferred foreign key fails only at the commit, so one call could fail all the others.
		g.room = 1
	}
	return g, nil
}

// run sends a savepoint command. If one fails, the whole group does.
func (g *group) run(command string) {
	_, err := g.exec(context.Background(), command)
	g.err = cmp.Or(g.err, err)
}

// leave passes the turn on, and returns when the group's transaction has ended.
func (e *sqliteEngine) leave(g *group, opener bool) {
	g.room--
	if g.room == 0 || g.err != nil {
		e.finish(g)
	}
	<-e.turn
	if opener {
		select {
		case e.turn <- struct{}{}:
			if e.open == g {
				e.finish(g)
			}
			<-e.turn
		case <-g.done:
		}
	}
	<-g.done
}

func (e *sqliteEngine) finish(g *group) {
	if g.err == nil {
		g.err = g.Commit()
	}
	g.close()
	e.open = nil
	close(g.done)
}
