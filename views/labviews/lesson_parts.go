package labviews

import (
	"slices"
	"strconv"

	"oneorder/internal/lab/lesson"
	"oneorder/views"
)

// lessonPart is one page of the lesson. Its mark stands for it where the title has no room.
type lessonPart struct{ path, mark, title string }

func lessonParts(p views.Page) (parts []lessonPart) {
	for i, step := range lesson.Steps() {
		parts = append(parts, lessonPart{lessonPath(step.Name), strconv.Itoa(i + 1), p.T("lesson." + step.Name + "-title")})
	}
	return append(parts,
		lessonPart{lessonPath("interview"), "?", p.T("interview.title")},
		lessonPart{lessonPath("exercises"), "+", p.T("exercises.title")})
}

func partIndex(parts []lessonPart, name string) int {
	return slices.IndexFunc(parts, func(part lessonPart) bool { return part.path == lessonPath(name) })
}

func lessonPath(name string) string { return "/lab/lesson/" + name }
