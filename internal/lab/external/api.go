package external

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"uuid"
)

// apiOrder returns a call with a new key.
func (s *settings) apiOrder(n int) (*order, error) {
	o := &order{key: uuid.New().String(), method: http.MethodPost, url: s.address(0, n), body: []byte(numbered(s.Body, n)), n: n}
	o.header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, */*"}}
	o.header.Set(s.KeyHeader, o.key)
	if err := json.Unmarshal(o.body, new(json.RawMessage)); err != nil {
		return nil, fmt.Errorf("--body is not JSON: %w", err)
	}
	if s.edit == nil {
		return o, nil
	}
	corrected := *o
	var err error
	corrected.body, err = editJSON(o.body, s.edit.Name, numbered(s.edit.Value, n))
	return o.correctedBy(&corrected), err
}

// editJSON changes one top-level field of valid JSON, and no other byte. A string stays a string,
// and any other value is read as JSON.
func editJSON(body []byte, name, value string) ([]byte, error) {
	decoder := json.NewDecoder(bytes.NewReader(body))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return nil, errors.New("--edit needs a --body that is a JSON object")
	}
	for decoder.More() {
		key, _ := decoder.Token()
		var old json.RawMessage
		if err := decoder.Decode(&old); err != nil {
			return nil, err
		}
		if key != name {
			continue
		}
		replacement := []byte(value)
		if old[0] == '"' || !json.Valid(replacement) {
			replacement, _ = json.Marshal(value) // a string always has a spelling
		}
		if sameJSON(old, replacement) {
			return nil, errEditChangesNothing
		}
		end := int(decoder.InputOffset())
		return bytes.Join([][]byte{body[:end-len(old)], replacement, body[end:]}, nil), nil
	}
	return nil, fmt.Errorf("--edit: --body has no top-level field %q", name)
}

// sameJSON ignores space around a string, as most shops do.
func sameJSON(a, b []byte) bool {
	decode := func(text []byte) (value any) {
		_ = json.Unmarshal(text, &value)
		if s, ok := value.(string); ok {
			return strings.TrimSpace(s)
		}
		return value
	}
	return reflect.DeepEqual(decode(a), decode(b))
}
