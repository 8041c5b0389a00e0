package cli

import (
	"errors"
	"fmt"

	"oneorder/models/db"
)

// Backup copies a SQLite shop.
type Backup struct {
	File string `arg:"" help:"The new file. To restore it, put it in an empty folder as shop.db."`
}

// Run makes the copy.
func (b *Backup) Run(flags *DataFlags) error {
	if flags.DatabaseURL != "" {
		return errors.New("backup copies a SQLite shop; for PostgreSQL use pg_dump, as docs/running.md describes")
	}
	if err := db.Backup(flags.Data, b.File); err != nil {
		return err
	}
	fmt.Println("Copied the shop to", b.File)
	return nil
}
