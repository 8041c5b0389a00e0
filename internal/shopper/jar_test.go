package shopper

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAJarKeepsOnlyTheLastSettingOfEachCookie(t *testing.T) {
	j, page := newJar(), &url.URL{Scheme: "http", Host: "localhost", Path: "/inner/page"}
	j.SetCookies(page, []*http.Cookie{{Name: "cart", Value: "inner", Path: "/inner"}, {Name: "gone", Value: "soon", Path: "/"}})
	for i := range 100 {
		j.SetCookies(page, []*http.Cookie{{Name: "cart", Value: fmt.Sprint(i), Path: "/"}})
	}
	j.SetCookies(page, []*http.Cookie{{Name: "gone", Path: "/", MaxAge: -1}})
	assert.Len(t, j.settings, 3)
	assert.Equal(t, "[cart=inner cart=99]", fmt.Sprint(j.clone().Cookies(page)))
}
