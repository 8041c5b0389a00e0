package external

import (
	"compress/gzip"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCountsAsToolsPrintThem(t *testing.T) {
	for _, output := range []string{"12", "   12\r\n", "\ufeff12\n", `"12"`, " count \n-------\n    12\n(1 row)\n\n", "count(*)\n12\n", "+---+\n| n |\n+---+\n| 12 |\n+---+"} {
		count, ok := parseCount(output)
		assert.True(t, ok, output)
		assert.Equal(t, 12, count, output)
	}
	for _, output := range []string{"", "none", "-1", "1.5", "1\n2\n", "12 orders.txt", strings.Repeat("9", 30)} {
		_, ok := parseCount(output)
		assert.False(t, ok, output)
	}
}

func FuzzCount(f *testing.F) {
	f.Add(" count \n 12\n(1 row)")
	f.Fuzz(func(t *testing.T, output string) {
		if count, ok := parseCount(output); ok {
			require.GreaterOrEqual(t, count, 0)
			require.Contains(t, output, strconv.Itoa(count))
		}
	})
}

func TestAnEditKeepsTypesAndAllOtherBytes(t *testing.T) {
	const body = `{ "to": {"zip": "1"}, "zip" : "10", "quantity": 1 }`
	for edit, want := range map[Pair]string{
		{"zip", "20"}:     `{ "to": {"zip": "1"}, "zip" : "20", "quantity": 1 }`,
		{"quantity", "2"}: `{ "to": {"zip": "1"}, "zip" : "10", "quantity": 2 }`,
	} {
		edited, err := editJSON([]byte(body), edit.Name, edit.Value)
		require.NoError(t, err)
		assert.Equal(t, want, string(edited))
	}
	for _, same := range []Pair{{"zip", "10 "}, {"quantity", "1.0"}} {
		_, err := editJSON([]byte(body), same.Name, same.Value)
		assert.ErrorIs(t, err, errEditChangesNothing)
	}
}

func FuzzEdit(f *testing.F) {
	f.Add(`{"a": "x", "b": [1]}`, "b", `"}`)
	f.Fuzz(func(t *testing.T, body, name, value string) {
		if !json.Valid([]byte(body)) {
			return
		}
		if edited, err := editJSON([]byte(body), name, value); err == nil {
			require.True(t, json.Valid(edited))
			require.NotEqual(t, body, string(edited))
		}
	})
}

func FuzzShellWords(f *testing.F) {
	f.Add("it's $(id) `id` \\ \"x\" \x1b[2J\r\n\t* é")
	f.Add("pin=42&port=4242")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
			return
		}
		v := newVariables([]Pair{{"pin", "42"}})
		word := v.word(text)
		require.NotContains(t, word, "\x1b")
		printed, err := exec.Command("sh", "-c", "SHOP_PIN=42; printf %s "+word).Output()
		require.NoError(t, err)
		require.Equal(t, text, string(printed))
	})
}

// Nothing is dialled here: the guard goes by the spelling.
func TestOnlyLoopbackAddressesPass(t *testing.T) {
	for _, address := range []string{"http://localhost:3000", "https://LOCALHOST./x", "http://shop.localhost", "http://127.8.0.1", "http://[::1]:80"} {
		_, err := localURL(address)
		assert.NoError(t, err, address)
	}
	for _, address := range []string{
		"http://shop.invalid", "http://192.0.2.1", "http://0.0.0.0:80", "http://localhost.invalid", "http://notlocalhost",
		"http://127.0.0.1.invalid", "http://localhost@shop.invalid", "ftp://localhost", "http://", "http://[2001:db8::1]", "http://a b",
	} {
		_, err := localURL(address)
		assert.Error(t, err, address)
	}
}

func FuzzAddresses(f *testing.F) {
	f.Add("http://localhost:80@shop.invalid/")
	f.Add(":6390")
	f.Fuzz(func(t *testing.T, text string) {
		if address, err := localURL(text); err == nil {
			require.True(t, isLocal(address.Hostname()))
		}
		if address, err := localAddress(text); err == nil {
			require.Regexp(t, `^(127\.|\[)`, address)
		}
	})
}

// The test stops any second request before it is dialled, so nothing leaves even if the guard is gone.
func TestARedirectElsewhereIsNotFollowed(t *testing.T) {
	shop := httptest.NewServer(http.RedirectHandler("http://pay.invalid/session", http.StatusTemporaryRedirect))
	defer shop.Close()
	checker, err := New(Options{Forms: []string{shop.URL}, Count: "true", KeyHeader: "Key", Timeout: time.Minute})
	require.NoError(t, err)
	assert.Nil(t, checker.transport.Proxy)
	var asked []string
	checker.transport.Proxy = func(r *http.Request) (*url.URL, error) {
		if asked = append(asked, r.URL.Host); len(asked) > 1 {
			return nil, http.ErrAbortHandler
		}
		return nil, nil
	}
	a, err := checker.send(t.Context(), checker.newBrowser(), pageCall(checker.orderAddress(), 1), true, nil)
	require.NoError(t, err)
	assert.Equal(t, "307 to http://pay.invalid, not followed", checker.trail(a))
	assert.Len(t, asked, 1)
}

func TestAnAddressAndHeadersAsPeopleCopyThem(t *testing.T) {
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		packed := gzip.NewWriter(w)
		defer packed.Close()
		_, _ = packed.Write([]byte("<form></form>"))
	}))
	defer shop.Close()
	checker, err := New(Options{
		Forms:   []string{shop.Listener.Addr().String() + "/?next=" + shop.URL},
		Headers: []string{"accept-encoding: gzip, br"}, Count: "true", KeyHeader: "Key", Timeout: time.Minute,
	})
	require.NoError(t, err)
	a, err := checker.send(t.Context(), checker.newBrowser(), pageCall(checker.orderAddress(), 1), true, nil)
	require.NoError(t, err)
	assert.Equal(t, "<form></form>", string(a.body))
}

func TestATrapThatGotNoAnswerSaysSo(t *testing.T) {
	halfway := answer{statuses: []int{http.StatusPermanentRedirect, http.StatusPermanentRedirect}}
	assert.Equal(t, errNoAnswer, new(trap).close(new(order), halfway, errNoAnswer))
}
