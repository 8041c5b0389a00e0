package external

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"oneorder/internal/htmlform"
	"oneorder/internal/shopper"
)

// visitor is one browser, with what it has learnt of the steps that lead to the order.
type visitor struct {
	*shopper.Browser
	id      int
	direct  map[int]bool // the steps whose page once came with no redirect
	lastGot int          // the latest step whose page came by GET, and so can be opened in a second tab
}

func pageCall(address *url.URL, n int) call {
	return call{method: http.MethodGet, url: address, header: http.Header{"Accept": {"text/html, */*;q=0.8"}}, n: n}
}

// openForms goes through the steps, and returns the last one's form, filled in but not sent.
func (p *play) openForms(ctx context.Context, v *visitor, n int, fromStart bool) (*order, error) {
	step, last := v.lastGot, len(p.addresses)-1
	if fromStart {
		step = 0
	}
	var previous answer
	p.steps = nil
	for ; ; step++ {
		page, form, err := p.openStep(ctx, v, step, n, previous)
		if err != nil {
			return nil, err
		}
		if form == nil {
			continue
		}
		o, err := p.fillIn(form, page.url, n, p.set)
		if err != nil {
			return nil, err
		}
		p.noteForm(form)
		p.script.read(o, p.varies(step, o))
		if step == last {
			return p.finishForm(o, form, page.url)
		}
		if previous, err = p.sendPatiently(ctx, v.Browser, o.call, true); err != nil {
			return nil, err
		}
		if previous.refused() {
			return nil, fmt.Errorf("the shop refused --form number %d: %s answered %s", step+1, p.describe(o.call), p.quote(previous))
		}
		p.noteAnswer(o.call, previous, true)
		p.script.step(v.id, o, previous)
	}
}

// openStep returns no form for a step that this browser need not repeat, such as signing in.
func (p *play) openStep(ctx context.Context, v *visitor, step, n int, previous answer) (answer, *htmlform.Form, error) {
	address := p.address(step, n)
	id := address.Fragment
	address.Fragment = ""
	if previous.method == http.MethodPost && previous.url.String() == address.String() { // it may exist only as this answer
		if form := p.pickForm(previous, id); form != nil {
			return previous, form, nil
		}
	}
	get := pageCall(address, n)
	page, err := p.sendPatiently(ctx, v.Browser, get, true)
	if err != nil {
		return page, nil, err
	}
	form := p.pickForm(page, id)
	wasDirect, repeated := v.direct[step]
	if repeated && step < len(p.addresses)-1 && !page.refused() && (form == nil || wasDirect && page.followed()) {
		return page, nil, nil
	}
	if form == nil || page.refused() {
		wanted := "no form"
		if id != "" {
			wanted += fmt.Sprintf(" with id %q", id)
		}
		return page, nil, fmt.Errorf("--form number %d shows %s: %s answered %s", step+1, wanted, p.describe(get), p.quote(page))
	}
	v.direct[step], v.lastGot = !page.followed(), step
	p.noteAnswer(get, page, false)
	p.script.get(v.id, get, page)
	return page, form, nil
}

// pickForm goes by the id, if there is one. Otherwise it prefers the form with the most fields of
// --set, then one that posts, then the one with the most fields. So it passes over a search box.
func (p *play) pickForm(a answer, id string) *htmlform.Form {
	page, err := a.page()
	if err != nil {
		return nil
	}
	forms := slices.DeleteFunc(htmlform.All(page), func(f *htmlform.Form) bool { return id != "" && f.ID() != id })
	if len(forms) == 0 {
		return nil
	}
	rank := func(f *htmlform.Form) []int {
		rank := []int{0, 0, len(f.Names())}
		for _, field := range p.set {
			if f.Has(field.Name) {
				rank[0]++
			}
		}
		if f.Posts() {
			rank[1] = 1
		}
		return rank
	}
	return slices.MaxFunc(forms, func(a, b *htmlform.Form) int { return slices.Compare(rank(a), rank(b)) })
}

// fillIn types those of the values that the form has fields for, and presses its button.
func (p *play) fillIn(form *htmlform.Form, page *url.URL, n int, typed []Pair) (*order, error) {
	for _, field := range form.Fields() {
		if field.Hidden {
			p.secrets.addSeen(field.Name, field.Value)
		}
	}
	for _, name := range form.Names() {
		p.fieldsSeen[name] = true
		var values []string
		for _, field := range typed {
			if field.Name != name {
				continue
			}
			values = append(values, numbered(field.Value, n))
			if form.IsPassword(name) { // its name need not say so
				p.secrets.addGiven(field)
				p.script.askFor(field)
			}
		}
		if values == nil {
			continue
		}
		if err := form.Set(name, values...); err != nil {
			return nil, fmt.Errorf("cannot fill in the field %q: %s", name, p.secrets.mask(err.Error()))
		}
	}
	submission, err := form.Submission(page)
	if err == nil {
		err = checkLocal(submission.URL)
	}
	if err != nil {
		return nil, fmt.Errorf("the form on %s cannot be sent to its action: %s", p.secrets.mask(page.EscapedPath()), p.secrets.mask(err.Error()))
	}
	return formOrder(submission, page, n), nil
}

// formOrder adds the headers that a browser would, since defences against forged requests look at them.
func formOrder(form htmlform.Submission, page *url.URL, n int) *order {
	address, contentType, body := form.Encode()
	address.User = cmp.Or(address.User, page.User)
	o := &order{call: pageCall(address, n), form: &form}
	o.method, o.body = form.Method, body
	origin := page.Scheme + "://" + page.Host
	o.header.Set("Referer", origin+page.RequestURI())
	if form.Method == http.MethodPost {
		o.header.Set("Content-Type", contentType)
		o.header.Set("Origin", origin)
	}
	return o
}

// finishForm makes sure that --set and --edit name real fields, and adds the corrected form.
func (p *play) finishForm(o *order, form *htmlform.Form, page *url.URL) (*order, error) {
	fields := "the last form has " + p.secrets.beginning(strings.Join(form.Names(), ", "))
	for _, field := range p.set {
		if !p.fieldsSeen[field.Name] {
			return nil, fmt.Errorf("--set: no form has a field %q that can be filled in; %s", field.Name, fields)
		}
	}
	if p.edit == nil {
		return o, nil
	}
	if !form.Has(p.edit.Name) {
		return nil, fmt.Errorf("--edit: there is no field %q; %s", p.edit.Name, fields)
	}
	others := slices.DeleteFunc(slices.Clone(p.set), func(field Pair) bool { return field.Name == p.edit.Name })
	corrected, err := p.fillIn(form.Fresh(), page, o.n, append(others, *p.edit))
	if err != nil {
		return nil, err
	}
	if slices.EqualFunc(o.form.Fields, corrected.form.Fields, func(a, b htmlform.Field) bool {
		return a.Name == b.Name && strings.TrimSpace(a.Value) == strings.TrimSpace(b.Value)
	}) {
		return nil, errEditChangesNothing
	}
	return o.correctedBy(corrected), nil
}

// varies reports whether a step's form goes to another address than it did for the plain order, or may do so.
func (p *play) varies(step int, o *order) bool {
	action := o.form.URL.String()
	p.actions[step] = cmp.Or(p.actions[step], action)
	return p.actions[step] != action || mayHoldToken(action)
}
