//go:build unix

package servers

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5"
)

// Postgres is a PostgreSQL cluster of its own.
type Postgres struct {
	*Process
	password string
}

// Postgres creates and starts one. Settings are such as "fsync=off".
func (g *Group) Postgres(settings ...string) (*Postgres, error) {
	const debian, nobody = "/usr/lib/postgresql/*/bin", 65534
	address, port := g.Address()
	pg := &Postgres{&Process{Addr: address, quit: syscall.SIGQUIT}, rand.Text()}
	dir, passwordFile := filepath.Join(g.Dir, "postgres-"+port), filepath.Join(g.Dir, "password-"+port)
	if err := cmp.Or(os.Mkdir(dir, 0o700), os.WriteFile(passwordFile, []byte(pg.password), 0o600)); err != nil {
		return nil, err
	}
	if os.Geteuid() == 0 { // PostgreSQL refuses to run as root
		pg.user = &syscall.Credential{Uid: nobody, Gid: nobody}
		if err := cmp.Or(os.Chown(dir, nobody, nobody), os.Chown(passwordFile, nobody, nobody)); err != nil {
			return nil, err
		}
	}
	initdb := exec.Command(find("initdb", debian), "-D", dir, "-U", "shop", "-A", "password", "--pwfile", passwordFile,
		"-E", "UTF8", "--locale", "C", "--no-sync")
	initdb.Dir, initdb.SysProcAttr = dir, &syscall.SysProcAttr{Credential: pg.user}
	if output, err := initdb.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("initdb: %w: %s", err, output)
	}

	pg.command = []string{find("postgres", debian), "-D", dir, "-h", "127.0.0.1", "-p", port, "-k", ""}
	for _, setting := range settings {
		pg.command = append(pg.command, "-c", setting)
	}
	pg.ready = func() error { return pg.Exec("SELECT 1") }
	_, err := g.start(pg.Process)
	return pg, err
}

// NewDatabase returns the URL of an empty database.
func (pg *Postgres) NewDatabase() (string, error) {
	name := "shop_" + strings.ToLower(rand.Text()[:10])
	return pg.url(name), pg.Exec("CREATE DATABASE " + name)
}

func (pg *Postgres) url(database string) string {
	return "postgres://shop:" + pg.password + "@" + pg.Addr + "/" + database + "?sslmode=disable"
}

// Exec runs a statement in a new session.
func (pg *Postgres) Exec(statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, pg.url("postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}

// PgBouncer starts a pooler in transaction mode in front of the cluster, with its default strictness
// about start-up parameters. Replace the cluster's address in a URL with the pooler's.
func (g *Group) PgBouncer(pg *Postgres) (*Process, error) {
	address, port := g.Address()
	users, config := filepath.Join(g.Dir, "users-"+port), filepath.Join(g.Dir, "pgbouncer-"+port+".ini")
	settings := "[databases]\n* = host=" + strings.Replace(pg.Addr, ":", " port=", 1) + "\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = " + port +
		"\nunix_socket_dir =\nauth_type = plain\nauth_file = " + users + "\npool_mode = transaction\ndefault_pool_size = 4\nserver_round_robin = 1\n"
	if err := cmp.Or(os.WriteFile(users, []byte(`"shop" "`+pg.password+`"`+"\n"), 0o644), os.WriteFile(config, []byte(settings), 0o644)); err != nil {
		return nil, err
	}
	pooled := &Postgres{&Process{Addr: address, quit: syscall.SIGKILL, user: pg.user, command: []string{find("pgbouncer", "/usr/sbin"), config}}, pg.password}
	pooled.ready = func() error { return pooled.Exec("SELECT 1") }
	return g.start(pooled.Process)
}
