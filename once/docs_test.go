package once_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"
)

// manualSQL returns the statements in the manual's SQL blocks, with parameters as GORM names them.
func manualSQL(t *testing.T) (statements []string) {
	page, err := os.ReadFile("../docs/once.md")
	require.NoError(t, err)
	for _, block := range regexp.MustCompile("(?s)```sql\n(.*?);\n```").FindAllSubmatch(page, -1) {
		statements = append(statements, strings.Split(strings.ReplaceAll(string(block[1]), ":", "@"), ";\n")...)
	}
	require.Len(t, statements, 8)
	return statements
}

func TestTheManualsSQLOrdersOnce(t *testing.T) {
	each(t, func(t *testing.T, d database) {
		sql := manualSQL(t)
		create, begin, claim, save, commit, find, rollback := sql[0], sql[1], sql[3], sql[4], sql[5], sql[6], sql[7]
		if d.postgres() {
			begin = sql[2]
		} else {
			d.Source += "&_busy_timeout=60000"
		}
		s := d.shop(t)
		s.exec(create)
		send := func(scope, digest string, fail bool) (stored struct{ Digest, Result string }) {
			assert.NoError(t, s.db.Session(&gorm.Session{SkipDefaultTransaction: true}).Connection(func(conn *gorm.DB) error {
				tx, args := conn.Session(&gorm.Session{NewDB: true}), map[string]any{"scope": scope, "id": "cart", "digest": digest}
				err, claimed := tx.Exec(begin).Error, tx.Exec(claim, args)
				if err = cmp.Or(err, claimed.Error); claimed.RowsAffected == 0 {
					return cmp.Or(err, tx.Raw(find, args).Scan(&stored).Error, tx.Exec(rollback).Error)
				}
				o, err := place(scope)(tx)
				if fail {
					return cmp.Or(err, tx.Exec(rollback).Error)
				}
				stored.Digest, stored.Result = digest, fmt.Sprint("order ", o.ID)
				args["result"] = stored.Result
				return cmp.Or(err, tx.Exec(save, args).Error, tx.Exec(commit).Error)
			}))
			return stored
		}

		send("ada", "mug", true)
		var results [8]string
		together(len(results), func(i int) { results[i] = send("ada", "mug", false).Result })
		assert.Equal(t, "mug", send("ada", "lamp", false).Digest)
		send("bob", "mug", false)
		require.Equal(t, []string{"ada", "bob"}, s.items())
		for _, result := range results {
			assert.Contains(t, s.stored(), strings.Replace(result, "order", "ada", 1))
		}
	}, "wal", "serializable")
}

func TestTheWalkThroughShowsEveryLineOfTheFix(t *testing.T) {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		return string(text)
	}
	page, before, after := read("../docs/own-shop.md"), read("example/before/main.go"), read("example/after/main.go")
	for line := range strings.Lines(after) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "//") && !strings.Contains(before, line) {
			assert.Contains(t, page, strings.Trim(line, `"`)) // The page names an import without its quotes.
		}
	}
	for _, block := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(block[1]) {
			assert.Contains(t, after, line)
		}
	}
}

func TestAnotherModuleGetsNothingOfTheShop(t *testing.T) {
	t.Parallel()
	root, err := filepath.Abs("..")
	require.NoError(t, err)
	dir := t.TempDir()
	for _, name := range []string{"go.mod", "go.sum"} { // With the same versions, nothing need be downloaded.
		content, err := os.ReadFile(filepath.Join(root, name))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	require.NoError(t, os.WriteFile(filepath.Join(dir, "shop.go"), []byte("package shop\nimport \"oneorder/once\"\nvar _ once.Key\n"), 0o600))
	run := func(args ...string) string {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir = dir
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", output)
		return string(output)
	}
	run("mod", "edit", "-module", "example.com/shop", "-require", "oneorder@v0.0.0", "-replace", "oneorder="+root)
	run("build")
	for pkg := range strings.FieldsSeq(run("list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}")) {
		assert.Regexp(t, `^(example.com/shop|oneorder/(once|internal/(batch|keyheader|sign))|gorm.io/gorm.*|github.com/jinzhu/.*|golang.org/x/text/.*)$`, pkg)
	}
}
