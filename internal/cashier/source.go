package cashier

import _ "embed"

// Source is the text of cashier.go, which the lab shows.
//
//go:embed cashier.go
var Source string
