package labpages_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/checkout"
	"oneorder/internal/lab/exercises"
	"oneorder/internal/lab/lesson"
	"oneorder/internal/testkit/shoptest"
)

func TestTheHomePageInvitesToTheLessonOnlyWhereTheLabIsServed(t *testing.T) {
	assert.Zero(t, shoptest.Start(t).Browser().Get("/").Find(".invite").Length())
	assert.Equal(t, 1, shoptest.Start(t, shoptest.WithLab(t)).Browser().Get("/").Find(".invite a[href='/lab']").Length())
}

func TestTheLessonFromItsFirstPageToItsExercises(t *testing.T) {
	b := shoptest.Start(t, shoptest.WithLab(t)).Browser()
	page := b.Get("/lab")
	assert.Contains(t, page.Words(".notice"), "幂等")
	next := page.Find(".actions a").AttrOr("href", "")
	for _, step := range lesson.Steps() {
		for _, unanswered := range []string{next, next + "?guess=failed"} {
			page = b.Get(unanswered)
			assert.Equal(t, 4, page.Find("[name=guess]").Length())
			assert.Zero(t, page.Find(".outcome, .passage").Length(), "the answer is given away")
		}
		question := step.Question()
		assert.Regexp(t, "(No order at all|not refunded) The run did not go as you predicted", b.Get(next+"?guess="+string(step.Guesses()[3])).Words(".guess"))
		page = b.Get(next + "?guess=" + string(question.Verdict))
		assert.Contains(t, page.Words(".guess"), "right")
		assert.Equal(t, "/lab/runs/"+question.Scheme+"/"+question.Scenario, page.Find(".real a").AttrOr("href", ""))
		assert.Zero(t, page.Find(".passage .notice").Length(), step.Name)
		next = page.Find("[rel=next]").AttrOr("href", "")
	}
	page = b.Get(next)
	assert.Equal(t, len(lesson.FollowUps()), page.Find("details .passage").Length())
	page = b.Get(page.Find("[rel=next]").AttrOr("href", ""))
	assert.Equal(t, len(exercises.All()), page.Find("details:not([open]) .diff").Length())
	assert.Equal(t, http.StatusNotFound, b.Get("/lab/lesson/x").Status)
}

// edit changes a scheme for one test, as a student would in its file.
func edit(t *testing.T, name string, change func(*checkout.Scheme)) {
	scheme := checkout.SchemeNamed(name)
	original := *scheme
	t.Cleanup(func() { *scheme = original })
	change(scheme)
}

func TestATextThatAnEditHasMadeFalseIsLeftOut(t *testing.T) {
	edit(t, "unique", func(s *checkout.Scheme) { s.UniqueIndex = false })
	edit(t, "layered", func(s *checkout.Scheme) { s.Support = false })
	b := shoptest.Start(t, shoptest.WithLab(t)).Browser()

	page := b.Get("/lab/lesson/replay?guess=duplicate")
	assert.Contains(t, page.Words(".guess"), "right")
	assert.Contains(t, page.Words(".real"), "2 orders")
	assert.NotContains(t, page.Words("main"), "The table is right")
	assert.Contains(t, page.Words("main"), "the lesson has “confusing”, with 1 order")
	assert.Contains(t, page.Words("main"), "A repeat is not an error", "the fix rests on another scheme")

	page = b.Get("/lab/conclusion")
	assert.NotRegexp(t, "correctness|the desk", page.Words(".conclusion"))
	assert.Equal(t, "19 of 21 ok", page.Words("li:last-child strong"))
}

func TestTheWholeGridWithoutJavaScriptAtItsOlderAddress(t *testing.T) {
	page := shoptest.Start(t, shoptest.WithLab(t)).Browser().Get("/lab?run=all")
	require.Equal(t, len(checkout.Schemes())*21, page.Find(".grid .cell strong").Length())
	assert.Equal(t, "The database gives correctness. Redis absorbs repeats.", page.Words(".conclusion h2"))
	for scheme, total := range map[string]string{"none": "7", "hash-support": "8", "unique-replay": "18", "layered": "21"} {
		assert.Equal(t, total, page.Words("th[data-scheme="+scheme+"] b"), scheme)
	}
	assert.Equal(t, "8 10 1 2 0", strings.Join(page.Find("tfoot [data-scheme=hash-support] b").Map(func(_ int, b *goquery.Selection) string { return strings.TrimSpace(b.Text()) }), " "))
	for _, row := range page.Find(".grid tr:has(.cell)").EachIter() {
		for i, cell := range row.Find(".cell").EachIter() {
			want := "/lab/runs/" + checkout.Schemes()[i].Name + "/" + strings.TrimSpace(row.Find("th small").Text())
			assert.Equal(t, want, cell.AttrOr("href", ""))
		}
	}
}
