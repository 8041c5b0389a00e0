//go:build unix && integration

package e2e

import (
	"encoding/json"
	"fmt"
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

// A build takes far longer than a column, so one program has every answer in it. Two answers edit
// layered.go. The second is compiled beside the first, and takes its place if this variable is set.
const secondAnswer = "ONEORDER_TEST_SECOND_ANSWER"

func TestEachExercisesAnswer(t *testing.T) {
	var answers []exercises.Exercise
	var second exercises.Exercise
	for _, exercise := range exercises.All() {
		switch {
		case exercise.Scheme == "mine" && checkout.SchemeNamed("mine") != nil:
			t.Log("mine.go is filled in already, so its answer is left out")
		case slices.ContainsFunc(answers, func(e exercises.Exercise) bool { return e.File == exercise.File }):
			require.Empty(t, second.Name, "only one answer can be the second")
			second = exercise
		default:
			answers = append(answers, exercise)
		}
	}
	edited, before := buildWith(t, answers, second), uneditedVerdicts(t, answers)

	checkAnswers(t, edited, before, answers, "hash-support") // it shares the code of hash-lock
	t.Setenv(secondAnswer, "1")
	checkAnswers(t, edited, before, []exercises.Exercise{second})
}

// buildWith leaves the source as it is, and gives the compiler edited copies.
func buildWith(t *testing.T, answers []exercises.Exercise, second exercises.Exercise) (program string) {
	root, err := servers.Root()
	require.NoError(t, err)
	dir, replace := t.TempDir(), map[string]string{}
	overlay := func(file, source string) {
		copied := filepath.Join(dir, filepath.Base(file))
		replace[filepath.Join(root, file)] = copied
		require.NoError(t, os.WriteFile(copied, []byte(source), 0o600))
	}
	answered := func(exercise exercises.Exercise) string {
		source, err := os.ReadFile(filepath.Join(root, exercise.File))
		require.NoError(t, err)
		answer, err := exercise.Apply(string(source))
		require.NoError(t, err)
		return answer
	}
	for _, exercise := range answers {
		overlay(exercise.File, answered(exercise))
	}
	rename := strings.NewReplacer("var Layered", "var second", "submit: layered", "submit: submitSecond", "func layered", "func submitSecond")
	overlay("internal/checkout/second.go", rename.Replace(answered(second)))
	overlay("internal/checkout/choose.go", fmt.Sprintf(`package checkout; import "os"; func init() { if os.Getenv(%q) != "" { *Layered = *second } }`, secondAnswer))
	list, err := json.Marshal(struct{ Replace map[string]string }{replace})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "overlay.json"), list, 0o600))

	program = filepath.Join(dir, "oneorder")
	args := []string{"build", "-overlay", filepath.Join(dir, "overlay.json"), "-ldflags=-s", "-o", program}
	// The packages that the edits outdate are compiled without optimising. The others come from the build cache.
	const outdated = `{{range .Deps}}{{if eq . "oneorder/internal/checkout"}}{{$.ImportPath}}{{end}}{{end}}`
	for name := range strings.FieldsSeq(runGo(t, root, "list", "-deps", "-f", outdated)) {
		args = append(args, "-gcflags="+name+"=-N -l -dwarf=false")
	}
	runGo(t, root, args...)
	return program
}

func runGo(t *testing.T, dir string, args ...string) string {
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOGC=400")
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, string(output))
	return string(output)
}

// verdicts are by "scheme/scenario".
type verdicts map[string]lab.Verdict

// uneditedVerdicts takes a new column as all ok.
func uneditedVerdicts(t *testing.T, answers []exercises.Exercise) verdicts {
	before, args := verdicts{}, []string{"lab", "--json"}
	for _, exercise := range answers {
		if checkout.SchemeNamed(exercise.Scheme) != nil {
			args = append(args, "--scheme", exercise.Scheme)
		}
		for _, scenario := range lab.Scenarios() {
			before[exercise.Scheme+"/"+scenario.Name] = lab.OK
		}
	}
	var cells []cell
	require.NoError(t, json.Unmarshal([]byte(run(t, nil, args...).stdout), &cells))
	for _, c := range cells {
		before[c.Scheme+"/"+c.Scenario] = lab.Verdict(c.Verdict)
	}
	return before
}

// checkAnswers reads each column from its timelines, which share their runs with the other pages.
func checkAnswers(t *testing.T, program string, before verdicts, answers []exercises.Exercise, schemes ...string) {
	for _, exercise := range answers {
		schemes = append(schemes, exercise.Scheme)
	}
	last := answers[len(answers)-1]
	after := loadLabPages(t, program, schemes)
	for _, exercise := range answers {
		var changes []exercises.Change
		for _, scenario := range lab.Scenarios() {
			if name := exercise.Scheme + "/" + scenario.Name; before[name] != after[name] {
				changes = append(changes, exercises.Change{Scenario: scenario.Name, Before: before[name], After: after[name]})
			}
		}
		assert.Equal(t, exercise.Changes, changes, exercise.Name)
	}
	output, _ := exec.CommandContext(t.Context(), program, "lab", "--json", "--scheme", last.Scheme, "--scenario", last.Scenario).Output() // an answer may make it exit 1
	assert.Contains(t, string(output), `"verdict":"`+string(after[last.Scheme+"/"+last.Scenario])+`"`, "the command agrees with the page")
}

// loadLabPages opens the lesson and the grid, and every page of the schemes that have changed.
func loadLabPages(t *testing.T, program string, schemes []string) verdicts {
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
	found := verdicts{}
	for i := 0; i < len(paths); i++ { // the list grows
		page := b.Get(paths[i])
		assert.Equal(t, http.StatusOK, page.Status, paths[i])
		assert.NotContains(t, page.Text(), views.Missing, paths[i])
		assert.Zero(t, page.Find(".timeline .is-failed, #gaps .is-failed").Length(), paths[i])
		if name, isRun := strings.CutPrefix(paths[i], "/lab/runs/"); isRun {
			found[name] = lab.Verdict(strings.TrimPrefix(page.Find(".timeline .badge").AttrOr("class", ""), "badge is-"))
		}
		for _, link := range page.Find("a[href^='/lab/lesson/']").EachIter() {
			if path, _, _ := strings.Cut(link.AttrOr("href", ""), "#"); !strings.Contains(path, "?") && !slices.Contains(paths, path) {
				paths = append(paths, path, path+"?guess=ok") // a guess makes a step show its runs
			}
		}
	}
	return found
}
