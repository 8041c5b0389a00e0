//go:build integration

package labpages_test

import "oneorder/internal/checkout"

func init() { recipeSchemes = checkout.BuiltIn() }
