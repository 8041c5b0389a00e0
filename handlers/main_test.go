package handlers_test

import (
	"testing"

	"oneorder/internal/shoptest"
)

func TestMain(m *testing.M) { shoptest.Main(m) }
