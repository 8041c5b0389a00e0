package external

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"oneorder/internal/htmlform"
)

// script writes down a try as commands for sh and curl. It holds no token and no cookie, which would
// be spent by now anyway. It gets new ones from the shop, and takes the user's own from variables.
//
// It has no comments either. At its prompt, zsh would hand their words to curl as more addresses.
type script struct {
	*settings
	variables
	lines     []string
	orders    map[*order]string // the function that sends each
	fetched   map[*order]fetched
	lined     []string // the commands of the race that is being lined up
	multipart bool     // they send a multipart form

	purchases, keys, forms int
}

// fetched says which parts of a form the script has read from its page, into which variables.
type fetched struct {
	action string
	fields map[htmlform.Field]string
}

// pageReaders find an attribute in the last page. They are no HTML parser, but read what frameworks write.
const pageReaders = `tags() { tr '\n<' ' \n' <page | grep -iE "^($1)[[:space:]>]"; }
attr() { sed -E "s/.*[[:space:]]$1=(\"([^\"]*)\"|'([^']*)'|([^\"' >]*)).*/\2\3\4/
  s/&(quot|#34);/\"/g; s/&(#39|#x27);/'/g; s/&#(43|x2B);/+/g; s/&lt;/</g; s/&gt;/>/g; s/&amp;/\&/g"; }
field() { tags 'input|button' | grep -E "[[:space:]]name=[\"']?$1[\"' />]" | sed -n "${2:-1}p" | attr value; }`

func newScript(s *settings) *script {
	return &script{settings: s, variables: newVariables(s.given()), orders: map[*order]string{}, fetched: map[*order]fetched{}}
}

func (s *script) add(format string, args ...any) {
	s.lines = append(s.lines, fmt.Sprintf(format, args...))
}

// String is one command in parentheses, so that it can be pasted, and leaves the user's shell as it was.
func (s *script) String() string {
	body := strings.Join(s.lines, "\n")
	lines := slices.Concat([]string{"("}, s.required(body), []string{
		`dir=$(mktemp -d) && cd "$dir" || exit; trap 'rm -r "$dir"' EXIT`,
		`export no_proxy='*'; n=$(($(od -An -N3 -tu4 /dev/urandom) % 899000 + 100000))`,
	})
	if strings.Contains(body, "$(field ") || strings.Contains(body, "$(tags ") {
		lines = append(lines, pageReaders)
	}
	return strings.Join(append(lines, body, ")"), "\n")
}

func (s *script) purchase(n int) {
	name := "n"
	s.purchases++
	if s.purchases > 1 {
		name += strconv.Itoa(s.purchases)
		s.add("%s=$((n + %d))", name, s.purchases-1)
	}
	s.define(name, strconv.Itoa(n))
}

func (s *script) key(key string) {
	s.keys++
	s.add(`key%d=$(printf '%08d-0000-4000-8000-%%012d' "$n")`, s.keys, s.keys)
	s.define("key"+strconv.Itoa(s.keys), key)
}

// get opens a page, and keeps it and its address.
func (s *script) get(browser int, c call, a answer) {
	s.add("at=$(curl -sS%s %s %s)", s.givenHeaders(c), keepPage(browser, a), s.url(c.url))
}

// step sends a form that leads to the order.
func (s *script) step(browser int, o *order, a answer) {
	s.add("at=$(%s %s %s)", s.curl(o), keepPage(browser, a), s.action(o))
}

func keepPage(browser int, a answer) string {
	return fmt.Sprintf("-b jar%d%s --compressed -o page -w '%%{url_effective}'", browser, seen(browser, a))
}

// seen is the options with which curl takes an answer in: its cookies, and its redirects if they stay here.
func seen(browser int, a answer) string { return fmt.Sprintf(" -c jar%d%s", browser, redirects(a)) }

// redirects is the options with which curl follows as far as check did.
func redirects(a answer) string {
	switch {
	case len(a.statuses) < 2:
		return ""
	case a.status()/100 == 3:
		return fmt.Sprintf(" -L --max-redirs %d", len(a.statuses)-1)
	}
	return " -L"
}

// read takes a form's tokens from its page, and its action too if that changes from view to view.
func (s *script) read(o *order, varies bool) {
	s.forms++
	f := fetched{fields: map[htmlform.Field]string{}}
	for _, field := range o.form.Fields {
		if field.Place > 0 && field.Value != "" && (field.Hidden || secretName.MatchString(field.Name) || looksRandom(field.Value)) {
			f.fields[field] = s.unused(strings.ToLower(identifier(field.Name)) + "_" + strconv.Itoa(s.forms))
			s.add("%s=$(field %s)", f.fields[field], fieldArguments(field))
		}
	}
	if varies {
		f.action = "action_" + strconv.Itoa(s.forms)
		s.add("%s=%s", f.action, s.fetchAction(o.form))
	}
	s.fetched[o] = f
}

func (s *script) fetchAction(form *htmlform.Submission) string {
	action := fmt.Sprintf("$(tags form | sed -n %dp | attr action)", form.Place)
	switch base, absolute := strings.CutSuffix(form.URL.String(), form.Action); {
	case form.Action == "":
		return "$at"
	case absolute && !looksRandom(base) && (base == "" || form.Action[0] == '/'):
		return s.word(base) + action
	case form.Action[0] == '?':
		return `${at%%\?*}` + action
	}
	return "${at%/*}/" + action
}

// function defines, once, the function that sends an order to the address that it is given.
func (s *script) function(o *order) string {
	if s.orders[o] == "" {
		s.orders[o] = "order" + strconv.Itoa(len(s.orders)+1)
		s.add(`%s() { %s --no-progress-meter -w '%%{stderr}%%{http_code}\n' "$@" >/dev/null; }`, s.orders[o], s.curl(o))
	}
	return s.orders[o]
}

func (s *script) send(browser int, o *order, a answer, lost bool) {
	if lost {
		s.add("%s -b jar%d%s %s; echo 'That answer is lost.'", s.function(o), browser, redirects(a), s.action(o))
	} else {
		s.add("%s -b jar%d%s %s", s.function(o), browser, seen(browser, a), s.action(o))
	}
}

func (s *script) lineUp(browser int, o *order) {
	s.multipart = o.form != nil && o.form.Encoding == htmlform.Multipart
	s.lined = append(s.lined, fmt.Sprintf("%s -b jar%d %s", s.function(o), browser, s.action(o)))
}

// race has one curl send all copies, which is much closer than one curl for each. It makes a request
// for each number in the brackets, and sends nothing of a URL after its #.
func (s *script) race(first answer) {
	if first.forwards() > 0 {
		for i, command := range s.lined {
			s.lined[i] = strings.Replace(command, " ", redirects(first)+" ", 1)
		}
	}
	s.add("echo 'These are sent together. A race may need several runs.'")
	switch copies := len(slices.Compact(slices.Clone(s.lined))) == 1; {
	case !copies:
		s.add("%s & wait", strings.Join(s.lined, " & "))
	case s.multipart: // parallel transfers in one curl take pieces of each other's parts
		s.add("for copy in $(seq %d); do %s & done; wait", len(s.lined), s.lined[0])
	default:
		s.add("%s'#[1-%d]' --parallel --parallel-immediate", s.lined[0], len(s.lined))
	}
	s.lined = nil
}

func (s *script) crash(browser int, o *order, a answer, before string) {
	if before != "" {
		command, _, _ := strings.Cut(before, " ")
		// This comes first, because the shop may forget its sessions when it is restarted with that change.
		s.lines = slices.Insert(s.lines, 0, prompt("Make the shop exit between its commit and its next "+command+" to Redis"))
	}
	s.send(browser, o, a, true)
}

func (s *script) restart(facts Facts) {
	request := "Kill the shop with kill -9, and start it again"
	if facts.KilledBefore != "" {
		request = "Start the shop without that exit"
	}
	if facts.Expired {
		request += fmt.Sprintf(". Wait %.0f seconds, for its keys in Redis to expire", lockLifetime.Seconds())
	}
	s.pause(request)
}

// pause asks for what curl cannot do.
func (s *script) pause(request string) { s.lines = append(s.lines, prompt(request)) }

func prompt(request string) string {
	return "echo " + quote(request+", then press Enter.") + "; read -r line"
}
