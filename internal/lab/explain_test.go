package lab_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Some findings need a scheme that no test has, so this reads them from the source.
func TestEveryFindingHasAMessage(t *testing.T) {
	messages, err := os.ReadFile("../../views/locales/scenarios.toml")
	require.NoError(t, err)
	finding, found := regexp.MustCompile(`(?:return |Finding\{|append\(found, )"([a-z-]+)"`), 0
	for _, file := range []string{"explain.go", "explain_duplicate.go"} {
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, match := range finding.FindAllStringSubmatch(string(source), -1) {
			found++
			assert.Contains(t, string(messages), "\n"+match[1]+" = ")
		}
	}
	assert.Greater(t, found, 40)
}
