package htmlform_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/htmlform"
)

var page = &url.URL{Scheme: "http", Host: "localhost", Path: "/shop/pay", RawQuery: "step=2"}

func forms(t testing.TB, html string) []*htmlform.Form {
	document, err := goquery.NewDocumentFromReader(strings.NewReader(html))
	require.NoError(t, err)
	return htmlform.All(document)
}

// sent is the request's method, address and body.
func sent(t *testing.T, form *htmlform.Form) string {
	submission, err := form.Submission(page)
	require.NoError(t, err)
	address, _, body := submission.Encode()
	return strings.TrimSpace(submission.Method + " " + strings.TrimPrefix(address.String(), "http://localhost") + " " + string(body))
}

// browserCases is a page, and what a browser sends when its first form's default button is pressed.
var browserCases = [][2]string{
	{`<form method=POST><input name=a value="x &amp; é"><input name=b><input value=nameless>`, "POST /shop/pay?step=2 a=x+%26+%C3%A9&b="},
	{`<form method=post action=" ../done?x=1#top ">`, "POST /done?x=1"},
	{`<base href=/v2/><form method=post action=done>`, "POST /v2/done"},
	{`<base href=/v2/><form method=post action="">`, "POST /shop/pay?step=2"},
	{`<form action=find?old=1><input name=q value=mug>`, "GET /shop/find?q=mug"},
	{`<form action=a><button formaction=b formmethod=post name=go value=1></button><button name=other>`, "POST /shop/b go=1"},
	{`<form><button type=button name=a></button><input type=reset name=b><input type=submit name=c value=Go>`, "GET /shop/pay?c=Go"},
	{`<form><input type=image name=buy>`, "GET /shop/pay?buy.x=0&buy.y=0"},
	{`<input form=f name=z value=1><form id=f><input name=a><input form=g name=b></form><input name=c><button form=f name=d>`, "GET /shop/pay?z=1&a=&d="},
	{`<form><input type=checkbox name=a><input type=CHECKBOX name=b checked><input type=checkbox name=b value=2 checked>`, "GET /shop/pay?b=on&b=2"},
	{`<form><input type=radio name=r value=1 checked><input type=radio name=r value=2 checked><input type=radio name=s>`, "GET /shop/pay?r=2"},
	{`<form><select name=a><option disabled>no<option>  Two  words </select><select name=b><option>1<option value=2 selected></select>`, "GET /shop/pay?a=Two+words&b=2"},
	{`<form><select name=a multiple><option selected>1<option>2<option selected>3</select><select name=b size=3><option>1</select>`, "GET /shop/pay?a=1&a=3"},
	{`<form><select name=a><option selected disabled>Choose<option>1</select><select name=b><optgroup disabled><option>1</optgroup><option>2</select>`, "GET /shop/pay?b=2"},
	{"<form><textarea name=a>\none\ntwo</textarea><input name=b value='x\ny'>", "GET /shop/pay?a=one%0D%0Atwo&b=xy"},
	{`<form><input name=a disabled><fieldset disabled><legend><input name=b></legend><input name=c></fieldset><input name=d readonly>`, "GET /shop/pay?b=&d="},
	{`<form><template><input name=a></template><input type=hidden name=_charset_><input type=file name=f>`, "GET /shop/pay?_charset_=UTF-8&f="},
	{`<table><form><tr><td><input name=a></td></tr></form><form><tr><td><input name=b></td></tr></form></table>`, "GET /shop/pay?a="},
	{`<form method=post enctype=text/plain><input name=a value="x y"><input name=b>`, "POST /shop/pay?step=2 a=x y\r\nb="},
}

func TestAFormSendsWhatABrowserWould(t *testing.T) {
	for _, c := range browserCases {
		assert.Equal(t, c[1], sent(t, forms(t, c[0])[0]), c[0])
	}
}

func TestFillingIn(t *testing.T) {
	const html = `<form><input type=hidden name=terms value=0><input type=checkbox name=terms value=1><input type=checkbox name=news checked>
		<input type=checkbox name=wrap value=red><input type=checkbox name=wrap value=blue>
		<input type=radio name=pay value=cash checked><input type=radio name=pay value=card>
		<select name=country><option value=FR>France<option value=GB>United Kingdom</select><textarea name=address></textarea>
		<input name=off disabled><button name=do value=back></button><button name=do value=order></button>`
	form := forms(t, html)[0]
	for name, values := range map[string][]string{
		"terms": {"yes"}, "news": {""}, "wrap": {"red", "blue"}, "pay": {"card"}, "country": {"united kingdom"}, "address": {"1 Way"}, "do": {"order"},
	} {
		require.NoError(t, form.Set(name, values...))
	}
	assert.Equal(t, "GET /shop/pay?terms=0&terms=1&wrap=red&wrap=blue&pay=card&country=GB&address=1+Way&do=order", sent(t, form))
	assert.Equal(t, "GET /shop/pay?terms=0&news=on&pay=cash&country=FR&address=&do=back", sent(t, form.Fresh()))

	assert.EqualError(t, form.Set("country", "DE"), `choose one of ["FR" "GB"]`)
	assert.EqualError(t, form.Set("pay", "gold"), `choose one of ["cash" "card"]`)
	assert.Error(t, form.Set("address", "one", "two"))
	assert.False(t, form.Has("off"))
}

func TestMultipart(t *testing.T) {
	submission, err := forms(t, `<form method=post><input name='a"b' value=1><input type=file name=f><button formenctype=multipart/form-data>`)[0].Submission(page)
	require.NoError(t, err)
	_, contentType, body := submission.Encode()
	request, err := http.NewRequest(http.MethodPost, "/", strings.NewReader(string(body)))
	require.NoError(t, err)
	request.Header.Set("Content-Type", contentType)
	assert.Equal(t, "1", request.FormValue(`a"b`))
	assert.Contains(t, string(body), `name="f"; filename=""`)
}

func FuzzForm(f *testing.F) {
	for _, c := range browserCases {
		f.Add(c[0], "a", "1")
	}
	f.Fuzz(func(t *testing.T, html, name, value string) {
		document, err := goquery.NewDocumentFromReader(strings.NewReader(html))
		if err != nil {
			return
		}
		for _, form := range htmlform.All(document) {
			if form.Set(name, value) == nil {
				require.True(t, form.Has(name))
			}
			submission, err := form.Submission(page)
			if err != nil || submission.Method != http.MethodPost || submission.Encoding != htmlform.URLEncoded {
				continue
			}
			_, _, body := submission.Encode()
			values, err := url.ParseQuery(string(body))
			require.NoError(t, err)
			count := 0
			for _, each := range values {
				count += len(each)
			}
			require.Len(t, submission.Fields, count, "no value may add a field or hide one")
		}
	})
}

func TestMissingListsTheRequiredFieldsThatAreEmpty(t *testing.T) {
	form := forms(t, `<form><input name=a required><input name=b required value=1><input name=c><input name=d required disabled>
		<input type=hidden name=terms value=0><input type=checkbox name=terms required>`)[0]
	assert.Equal(t, []string{"a", "terms"}, form.Missing())
	require.NoError(t, form.Set("terms", "yes"))
	assert.Equal(t, []string{"a"}, form.Missing())
}
