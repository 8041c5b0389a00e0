package db

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Backup copies the SQLite shop in dir to a new file, as it was at one moment, while it runs. The
// copy has no Redis prefix and draws a new one when it is opened, so no receipt left in Redis can
// confirm an order that the copy lacks.
func Backup(dir, file string) error {
	source := filepath.Join(dir, FileName)
	if _, err := os.Stat(source); err != nil {
		return fmt.Errorf("there is no shop to back up: %w", err)
	}
	if _, err := os.Lstat(file); err == nil {
		return fmt.Errorf("%s exists already; name a new file", file)
	}
	// The copy takes its name only when it is whole.
	partial, err := os.CreateTemp(filepath.Dir(file), filepath.Base(file)+".*.partial")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", file, errors.Unwrap(err))
	}
	defer os.Remove(partial.Name())
	if err := partial.Close(); err != nil {
		return err
	}
	if err := execIn(source, "VACUUM INTO ?", partial.Name()); err != nil {
		return fmt.Errorf("cannot copy %s: %w", source, err)
	}
	if err := execIn(partial.Name(), "UPDATE settings SET redis_prefix = ''"); err != nil {
		return err
	}
	return os.Rename(partial.Name(), file)
}

func execIn(path, statement string, args ...any) error {
	db, err := sql.Open(SQLiteDriver, sqliteDSN(path, "_synchronous=FULL&_busy_timeout=7000"))
	if err != nil {
		return err
	}
	_, err = db.Exec(fullSync+"; "+statement, args...)
	return errors.Join(err, db.Close())
}
