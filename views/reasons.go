package views

import (
	"strings"

	"oneorder/models"
	"oneorder/models/desk"
)

// reasons says in sentences why a case's orders were joined. Of several pairs, each may have only some of the reasons.
func (l *Locale) reasons(r desk.Reasons, several bool) string {
	var sentences []string
	if shared := r &^ (desk.LinkedByHand | desk.Inherited); shared != 0 && several {
		sentences = append(sentences, l.T("case.several", l.evidence(shared)))
	} else if shared != 0 {
		sentences = append(sentences, l.T("case.reason", l.evidence(shared)))
	}
	if r&desk.LinkedByHand != 0 {
		sentences = append(sentences, l.T("case.by-hand"))
	}
	if r&desk.Inherited != 0 {
		sentences = append(sentences, l.T("case.inherited"))
	}
	return strings.Join(sentences, " ")
}

// evidence lists reasons, as in "the same phone and a similar name".
func (l *Locale) evidence(r desk.Reasons) string {
	var phrases []string
	for _, reason := range []struct {
		desk.Reasons
		key string
	}{
		{desk.SameCustomer, "customer"}, {desk.SamePhone, "phone"}, {desk.SameName, "name"}, {desk.SimilarName, "similar-name"},
		{desk.SameAddress, "address"}, {desk.SimilarAddress, "similar-address"}, {desk.LinkedByHand, "by-hand"}, {desk.Inherited, "inherited"},
	} {
		if r&reason.Reasons != 0 {
			phrases = append(phrases, l.T("evidence."+reason.key))
		}
	}
	if last := len(phrases) - 1; last > 0 {
		return l.T("common.and", l.list(phrases[:last]), phrases[last])
	}
	return l.list(phrases)
}

// matchesOf names the first few orders that this one matches, each with its reasons.
func (l *Locale) matchesOf(id models.OrderID, matches []desk.Match) (lines []string) {
	const most = 3
	for _, m := range matches {
		switch id {
		case m.Earlier:
			lines = append(lines, l.T("case.match", m.Later.Number(), l.evidence(m.Reasons)))
		case m.Later:
			lines = append(lines, l.T("case.match", m.Earlier.Number(), l.evidence(m.Reasons)))
		}
	}
	if len(lines) > most {
		return append(lines[:most], l.T("desk.and-more", len(lines)-most))
	}
	return lines
}
