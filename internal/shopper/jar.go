package shopper

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"sync"
)

// jar is a cookie jar that can be copied. The standard one does not tell a cookie's path, so this
// one keeps a list of the cookies that were set, and a copy is made by setting them again.
type jar struct {
	*cookiejar.Jar

	mu       sync.Mutex
	settings []setting
}

type setting struct {
	from   *url.URL
	cookie *http.Cookie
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
		j.settings = append(j.settings, setting{from, cookie})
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
