//go:build !integration

package shoptest

import "testing"

// Main is for TestMain.
func Main(m *testing.M) { m.Run() }

func backends(*testing.T) []Backend { return []Backend{Embedded()} }
