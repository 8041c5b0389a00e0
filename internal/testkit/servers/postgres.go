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
	pg.ready = func() error { return pg.exec("SELECT 1") }
	_, err := g.start(pg.Process)
	return pg, err
}

// NewDatabase returns the URL of an empty database.
func (pg *Postgres) NewDatabase() (string, error) {
	name := "shop_" + strings.ToLower(rand.Text()[:10])
	return pg.url(name), pg.exec("CREATE DATABASE " + name)
}

func (pg *Postgres) url(database string) string {
	return "postgres://shop:" + pg.password + "@" + pg.Addr + "/" + database + "?sslmode=disable"
}

func (pg *Postgres) exec(statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, pg.url("postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}
