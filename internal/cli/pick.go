package cli

import (
	"fmt"
	"slices"
	"strings"
)

// pick returns the named items, or all of them if none is named.
func pick[T any](kind string, all []T, nameOf func(T) string, wanted []string) (picked []T, err error) {
	names := make([]string, len(all))
	for i, item := range all {
		names[i] = nameOf(item)
	}
	for _, name := range wanted {
		i := slices.Index(names, strings.ToLower(strings.TrimSpace(name)))
		if i < 0 {
			return nil, fmt.Errorf("there is no %s %q; choose from %s", kind, name, strings.Join(names, ", "))
		}
		picked = append(picked, all[i])
	}
	if picked == nil {
		return all, nil
	}
	return picked, nil
}
