// Package cashiers is the columns of the payment grid: two ways in which people often take card
// payments, and the shop's own. The first two are for the lab alone. Each is one file, and ledger.go
// has the plain reads and writes that they share.
package cashiers

import (
	"embed"
	"path"
	"slices"

	"oneorder/internal/cashier"
)

// Cashier is one way of taking card payments.
type Cashier struct {
	Name string
	File string // from the root of the repository
	// New is handed the shop's own cashier, for its database and its client of the provider.
	New func(*cashier.Cashier) cashier.Teller
}

// The columns.
var (
	TrustNotices = &Cashier{"trust-notices", "internal/lab/cashiers/trust_notices.go", func(c *cashier.Cashier) cashier.Teller { return trusting{ledger{c}} }}
	CheckStatus  = &Cashier{"check-status", "internal/lab/cashiers/check_status.go", func(c *cashier.Cashier) cashier.Teller { return checking{ledger{c}} }}
	Own          = &Cashier{"cashier", "internal/cashier/cashier.go", func(c *cashier.Cashier) cashier.Teller { return c }}
)

// All lists them from the simplest to the shop's own.
func All() []*Cashier { return []*Cashier{TrustNotices, CheckStatus, Own} }

// Named returns nil for an unknown name.
func Named(name string) *Cashier {
	if i := slices.IndexFunc(All(), func(c *Cashier) bool { return c.Name == name }); i >= 0 {
		return All()[i]
	}
	return nil
}

//go:embed trust_notices.go check_status.go
var sources embed.FS

// Source returns the text of its file.
func (c *Cashier) Source() (string, error) {
	if c == Own {
		return cashier.Source, nil
	}
	source, err := sources.ReadFile(path.Base(c.File))
	return string(source), err
}
