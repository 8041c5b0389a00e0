package labpages

import (
	"net/http"
	"slices"

	"oneorder/handlers"
	"oneorder/internal/lab"
	"oneorder/internal/lab/lesson"
	"oneorder/views/labviews"
)

// showHome is the lesson's first page. Older links to the whole grid have this path too.
func (p pages) showHome(v handlers.Visit) error {
	if v.Echo.QueryParam("run") != "" {
		return p.showGrid(v)
	}
	return v.Render(http.StatusOK, labviews.Home(v.Page))
}

// showStep runs nothing, and so gives nothing away, until the student has guessed.
func (p pages) showStep(v handlers.Visit) (err error) {
	steps := lesson.Steps()
	at := slices.IndexFunc(steps, func(step lesson.Step) bool { return step.Name == v.Echo.Param("step") })
	if at < 0 {
		return errNotFound
	}
	page := labviews.StepPage{Step: steps[at]}
	if guess := lab.Verdict(v.Echo.QueryParam("guess")); slices.Contains(page.Step.Guesses(), guess) {
		page.Guess = guess
		if page.Explain, err = page.Step.Explain.Check(v.Ctx, p.runner); err != nil {
			return err
		}
		if page.Fix, err = page.Step.Fix.Check(v.Ctx, p.runner); err != nil {
			return err
		}
	}
	return v.Render(http.StatusOK, labviews.LessonStep(v.Page, page))
}

func (p pages) showInterview(v handlers.Visit) error {
	var followUps []lesson.Checked
	for _, followUp := range lesson.FollowUps() {
		checked, err := followUp.Check(v.Ctx, p.runner)
		if err != nil {
			return err
		}
		followUps = append(followUps, checked)
	}
	return v.Render(http.StatusOK, labviews.Interview(v.Page, followUps))
}

func showExercises(v handlers.Visit) error {
	return v.Render(http.StatusOK, labviews.Exercises(v.Page))
}
