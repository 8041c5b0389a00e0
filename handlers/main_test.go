package handlers_test

import (
	"testing"

	"oneorder/internal/testkit/shoptest"
)

func TestMain(m *testing.M) { shoptest.Main(m) }
