//go:build unix && integration

package e2e

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/checkout"
	"oneorder/internal/lab"
	"oneorder/internal/lab/exercises"
	"oneorder/internal/testkit/servers"
	"oneorder/internal/testkit/shoptest"
	"oneorder/views"
)

func TestEachExercisesAnswer(t *testing.T) {
	// A build takes far longer than a column, so answers that edit different files share one.
	var builds [][]exercises.Exercise
	for _, exercise := range exercises.All() {
		if exercise.Scheme == "mine" && checkout.SchemeNamed("mine") != nil {
			t.Log("mine.go is filled in already, so its answer is left out")
			continue
		}
		i := slices.IndexFunc(builds, func(build []exercises.Exercise) bool {
			return !slices.ContainsFunc(build, func(e exercises.Exercise) bool { return e.File == exercise.File })
		})
		if i < 0 {
			i, builds = len(builds), append(builds, nil)
		}
		builds[i] = append(builds[i], exercise)
	}

	for _, answers := range builds {
		edited := buildWith(t, answers)
		schemes := []string{"hash-support"} // it shares the code of hash-lock
		for _, exercise := range answers {
			schemes = append(schemes, exercise.Scheme)
			assert.Equal(t, exercise.Changes, changedCells(t, edited, exercise.Scheme), exercise.Name)
		}
		loadLabPages(t, edited, schemes)
	}
}

// buildWith leaves the source as it is, and gives the compiler edited copies.
func buildWith(t *testing.T, answers []exercises.Exercise) (program string) {
	root, err := servers.Root()
	require.NoError(t, err)
	dir, replace := t.TempDir(), map[string]string{}
	for _, exercise := range answers {
		original := filepath.Join(root, exercise.File)
		source, err := os.ReadFile(original)
		require.NoError(t, err)
		answer, err := exercise.Apply(string(source))
		require.NoError(t, err)
		replace[original] = filepath.Join(dir, filepath.Base(original))
		require.NoError(t, os.WriteFile(replace[original], []byte(answer), 0o600))
	}
	overlay, err := json.Marshal(struct{ Replace map[string]string }{replace})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "overlay.json"), overlay, 0o600))

	program = filepath.Join(dir, "oneorder")
	output, err := exec.CommandContext(t.Context(), "go", "build", "-C", root, "-overlay", filepath.Join(dir, "overlay.json"), "-ldflags=-s", "-o", program).CombinedOutput()
	require.NoError(t, err, string(output))
	return program
}

// changedCells compares a column with the unedited one. A new column is compared with one that is all ok.
func changedCells(t *testing.T, edited, scheme string) (changes []exercises.Change) {
	column := func(program string) (cells []cell) {
		output, _ := exec.CommandContext(t.Context(), program, "lab", "--json", "--scheme", scheme).Output() // an answer may make it exit 1
		require.NoError(t, json.Unmarshal(output, &cells), scheme)
		require.Len(t, cells, len(lab.Scenarios()))
		return cells
	}
	before := slices.Repeat([]cell{{Verdict: string(lab.OK)}}, len(lab.Scenarios()))
	if checkout.SchemeNamed(scheme) != nil {
		before = column(binary)
	}
	for i, after := range column(edited) {
		if after.Verdict != before[i].Verdict {
			changes = append(changes, exercises.Change{Scenario: after.Scenario, Before: lab.Verdict(before[i].Verdict), After: lab.Verdict(after.Verdict)})
		}
	}
	return changes
}

// loadLabPages opens the lesson and the grid, and every page of the schemes that have changed.
func loadLabPages(t *testing.T, program string, schemes []string) {
	shop, err := group.Shop(program, "--data", t.TempDir(), "--scheme", schemes[len(schemes)-1])
	require.NoError(t, err)
	defer shop.Stop(syscall.SIGTERM)
	b := shoptest.NewBrowser(t, shop.URL())
	b.Place(b.Fill("mug"))

	paths := []string{"/lab", "/lab/grid", "/lab/conclusion", "/lab/hand"}
	for _, scheme := range schemes {
		paths = append(paths, "/lab/schemes/"+scheme, b.Post("/lab/hand", "scheme", scheme).Path)
		b = shoptest.NewBrowser(t, shop.URL()) // a tester may have only a few private shops
		for _, scenario := range lab.Scenarios() {
			paths = append(paths, "/lab/runs/"+scheme+"/"+scenario.Name)
		}
	}
	for i := 0; i < len(paths); i++ { // the list grows
		page := b.Get(paths[i])
		assert.Equal(t, http.StatusOK, page.Status, paths[i])
		assert.NotContains(t, page.Text(), views.Missing, paths[i])
		assert.Zero(t, page.Find(".timeline .is-failed, #gaps .is-failed").Length(), paths[i])
		for _, link := range page.Find("a[href^='/lab/lesson/']").EachIter() {
			if path, _, _ := strings.Cut(link.AttrOr("href", ""), "#"); !strings.Contains(path, "?") && !slices.Contains(paths, path) {
				paths = append(paths, path, path+"?guess=ok") // a guess makes a step show its runs
			}
		}
	}
}
