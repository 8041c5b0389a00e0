package desk_test

import (
	"testing"

	"oneorder/internal/testkit/shoptest"
	"oneorder/internal/testkit/storetest"
)

func TestMain(m *testing.M) { shoptest.Main(m) }

type (
	store = storetest.Store
	buyer = storetest.Buyer
)
