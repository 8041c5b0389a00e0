package shopper

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"sync"
)

// jar is a cookie jar that can be copied. The standard one does not tell a cookie's path, so this
// one keeps the last setting of each cookie, and a copy is made by setting them again.
type jar struct {
	*cookiejar.Jar

	mu       sync.Mutex
	settings []setting
}

type setting struct {
	from   *url.URL
	cookie *http.Cookie
}

// replaces reports whether both set the same cookie. One with no path takes it from the URL.
func (s setting) replaces(old setting) bool {
	return s.cookie.Name == old.cookie.Name && s.from.Host == old.from.Host && s.cookie.Domain == old.cookie.Domain &&
		s.cookie.Path == old.cookie.Path && (s.cookie.Path != "" || s.from.Path == old.from.Path)
}

func newJar() *jar {
	standard, _ := cookiejar.New(nil) // it never fails
	return &jar{Jar: standard}
}

func (j *jar) SetCookies(from *url.URL, cookies []*http.Cookie) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.Jar.SetCookies(from, cookies)
	for _, cookie := range cookies {
		latest := setting{from, cookie}
		j.settings = append(slices.DeleteFunc(j.settings, latest.replaces), latest)
	}
}

func (j *jar) clone() *jar {
	j.mu.Lock()
	defer j.mu.Unlock()
	twin := newJar()
	for _, s := range j.settings {
		twin.SetCookies(s.from, []*http.Cookie{s.cookie})
	}
	return twin
}
