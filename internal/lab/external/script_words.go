package external

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"oneorder/internal/htmlform"
)

// variables turns text into words of a shell script, with a variable in place of each value that is
// secret or must be new in each run.
type variables struct {
	values []Pair          // the longest first
	given  []Pair          // each variable that the user must set, and the header or field that it stands for
	taken  map[string]bool // the names of variables
	asked  map[Pair]bool   // the secrets that have one
}

func newVariables(given []Pair) variables {
	v := variables{taken: map[string]bool{}, asked: map[Pair]bool{}}
	for _, secret := range given {
		v.askFor(secret)
	}
	return v
}

// askFor puts a variable that the user must set in place of a secret.
func (v *variables) askFor(secret Pair) {
	if v.asked[secret] {
		return
	}
	v.asked[secret] = true
	name := v.unused("SHOP_" + strings.ToUpper(identifier(secret.Name)))
	v.given = append(v.given, Pair{name, secret.Name})
	// A secret that has {{n}} in it is left to the user up to there.
	if value := strings.TrimSpace(placeholder.Split(secret.Value, 2)[0]); value != "" {
		v.define(name, value)
	}
}

func (v *variables) define(name, value string) {
	v.values = append(v.values, Pair{name, value})
	slices.SortStableFunc(v.values, func(a, b Pair) int { return cmp.Compare(len(b.Value), len(a.Value)) })
}

func (v *variables) unused(name string) string {
	for v.taken[name] {
		name += "_"
	}
	v.taken[name] = true
	return name
}

// required returns a line for each of the user's variables that a script uses. It stops the script if that is not set.
func (v *variables) required(script string) (lines []string) {
	for _, variable := range v.given {
		if strings.Contains(script, `"$`+variable.Name+`"`) {
			lines = append(lines, fmt.Sprintf(`: "${%s:?set it to the value of %s}"`, variable.Name, identifier(variable.Value)))
		}
	}
	return lines
}

// word quotes a text.
func (v *variables) word(text string) string {
	if text == "" {
		return ""
	}
	for _, variable := range v.values {
		if before, after, found := cutWhole(text, variable.Value); found {
			return v.word(before) + `"$` + variable.Name + `"` + v.word(after)
		}
	}
	return quote(text)
}

// cutWhole finds a short value only where it stands alone, so that a PIN of 80 is not found in a port of 8080.
func cutWhole(text, value string) (before, after string, found bool) {
	if len(value) >= shortestUnique {
		return strings.Cut(text, value)
	}
	at := regexp.MustCompile(`(?:^|[=" ]|":)(` + regexp.QuoteMeta(strings.ToValidUTF8(value, "")) + `)(?:$|[&",}\s])`).FindStringSubmatchIndex(text)
	if at == nil || at[2] == at[3] {
		return text, "", false
	}
	return text[:at[2]], text[at[3]:], true
}

// quote has printf write any control character, so that a page cannot steer the user's terminal.
func quote(text string) string {
	var word strings.Builder
	for _, r := range text {
		switch {
		case r == '\'':
			word.WriteString(`'\''`)
		case unicode.IsControl(r) && r != '\n':
			word.WriteString(`'"$(printf '`)
			for _, b := range []byte(string(r)) {
				fmt.Fprintf(&word, `\%03o`, b)
			}
			word.WriteString(`')"'`)
		default:
			word.WriteRune(r)
		}
	}
	return "'" + word.String() + "'"
}

var notIdentifier = regexp.MustCompile(`^\d|\W+`)

func identifier(name string) string { return notIdentifier.ReplaceAllString(name, "_") }

// url escapes the brackets and braces that curl would take for a list of URLs.
func (v *variables) url(address *url.URL) string {
	escaped := *address
	escaped.RawQuery = strings.NewReplacer("[", "%5B", "]", "%5D", "{", "%7B", "}", "%7D").Replace(address.RawQuery)
	return v.word(escaped.String())
}

// fieldArguments are those with which the script's function field finds a field.
func fieldArguments(field htmlform.Field) string {
	arguments := quote(regexp.QuoteMeta(field.Name))
	if field.Place > 1 {
		arguments += " " + strconv.Itoa(field.Place)
	}
	return arguments
}

// formFields returns curl's options for a form's fields, as many on a line as fit.
func (v *variables) formFields(form *htmlform.Submission, fetched map[htmlform.Field]string) string {
	const width = 110
	var lines []string
	for _, field := range form.Fields {
		option, name := "--data-urlencode ", url.QueryEscape(field.Name)
		if form.Encoding == htmlform.Multipart {
			option, name = "--form-string ", field.Name
		}
		switch {
		case field.File && form.Encoding == htmlform.Multipart:
			option = "-F " + quote(name+`=@/dev/null;filename=""`)
		case fetched[field] != "":
			option += quote(name+"=") + `"$` + fetched[field] + `"`
		default:
			option += quote(name+"=") + v.word(field.Value)
		}
		option = strings.Replace(option, "=''", "=", 1) // the name and the value share their quotes
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(option) < width {
			lines[last] += " " + option
		} else {
			lines = append(lines, " \\\n  "+option)
		}
	}
	return strings.Join(lines, "")
}
