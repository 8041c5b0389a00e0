package once

import (
	"encoding/base64"
	"html/template"

	"oneorder/internal/sign"
)

// FieldName is the name of the hidden form field that carries the key.
const FieldName = "once_key"

// Field returns the hidden input to put in a form. The key's scope must be what Options.Scope will
// return when the form is sent; from anyone else the form is refused.
func (m *Middleware) Field(key Key) template.HTML {
	return template.HTML(`<input type="hidden" name="` + FieldName + `" value="` + m.FieldValue(key) + `">`)
}

// FieldValue is the value of that input, for those who write the tag themselves. It needs no escaping.
// The ID is signed, not hidden: whoever has the form can read it.
func (m *Middleware) FieldValue(key Key) string {
	return m.signer.Seal(sign.Purpose(key.Scope), base64.RawURLEncoding.EncodeToString([]byte(key.ID)))
}

// openField returns the ID in a field that was made for this scope.
func (m *Middleware) openField(scope, value string) (string, bool) {
	fields, ok := m.signer.Open(sign.Purpose(scope), value, 1)
	if !ok {
		return "", false
	}
	id, err := base64.RawURLEncoding.DecodeString(fields[0])
	return string(id), err == nil
}
