package handlers_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/shopper"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
)

const (
	details = `"name":"Sample Shopper","phone":"07700 900123","country":"GB","address":"23 High St, Flat 1a"`
	twoMugs = `"lines":[{"sku":"mug","quantity":2}],` + details
)

func TestAReplayIsTheFirstReplyByteForByte(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		api := newApp(t, shop)
		order := mug()
		order.Lines = append(order.Lines, shopper.Line{SKU: "bowl", Quantity: 1})
		first := api.place("key", order)
		require.Equal(t, http.StatusCreated, first.Status)
		assert.Contains(t, first.Body, `"total_cents":6000`)
		assert.Equal(t, "/api/v1/orders/"+first.Number, first.Header.Get("Location"))
		assert.Empty(t, first.Header.Get("Idempotent-Replayed"))

		for _, change := range []func(){
			func() {},
			func() { shop.DropKeys("*"); shop.Jump(time.Minute) },
			func() { api.post("/orders/"+first.Number+"/cancel", "", "") },
			func() {
				shop.Exec("UPDATE products SET price_cents = 1, name = 'x', stock = 0")
				shop.Jump(9000 * time.Hour)
				shop.DropKeys("*")
			},
		} {
			change()
			replay := api.place(`"key"`, order)
			assert.Equal(t, http.StatusCreated, replay.Status)
			assert.Equal(t, first.Body, replay.Body)
			assert.Equal(t, first.Header.Get("Location"), replay.Header.Get("Location"))
			assert.Equal(t, "true", replay.Header.Get("Idempotent-Replayed"))
		}
		assert.Equal(t, 1, shop.Orders())
	})
}

func TestJSONAsClientsSendItIsTheSameRequest(t *testing.T) {
	api := newApp(t, shoptest.Start(t))
	first := api.post("/orders", "key", "{"+twoMugs+"}")
	for _, body := range []string{
		`{` + details + `,"lines":[{"quantity":2,"sku":"mug"}]}`,
		"\uFEFF{\r\n\t" + strings.ReplaceAll(twoMugs, `":`, `" : `) + "\r\n}\r\n",
		`{` + twoMugs + `,"postcode":null,"note":null,"repeat_of":null,"expected_total_cents":null}`,
		`{` + twoMugs + `,"postcode":"","note":" ","repeat_of":"","expected_total_cents":3600}`,
		`{"lines":[{"sku":"mug","quantity":1},{"sku":"\u006dug","quantity":1}],` + strings.Replace(details, "GB", " gb", 1) + `}`,
	} {
		assert.Equal(t, first.Body, api.post("/orders", "key", body).Body, body)
	}
}

func TestEachAPIRefusalNamesItsCauseAndSpendsNothing(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		api := newApp(t, shop)
		line := func(text string) string { return `{"lines":[` + text + `],` + details + `}` }
		for _, row := range []struct {
			key, body    string
			status       int
			code, detail string
		}{
			{"k", ``, 400, "malformed", "not valid JSON"},
			{"k", `{"lines":`, 400, "malformed", "not valid JSON"},
			{"k", `{` + twoMugs + `} {}`, 400, "malformed", "not valid JSON"},
			{"k", `[]`, 400, "malformed", "must be a JSON object"},
			{"k", `{` + twoMugs + `,"name":"x"}`, 400, "malformed", "name appears twice"},
			{strings.Repeat("k", 256), `{` + twoMugs + `}`, 400, "malformed", "255"},
			{`""`, `{` + twoMugs + `}`, 400, "malformed", "Idempotency-Key"},
			{"\xff", `{` + twoMugs + `}`, 400, "malformed", "Idempotency-Key"},
			{"k", `{` + twoMugs + `,"note":"` + strings.Repeat("a", 64<<10) + `"}`, 413, "too-large", "64 KiB"},
			{"k", `{` + twoMugs + `,"post_code":"1"}`, 422, "invalid", "post_code: There is no such field"},
			{"k", `{` + twoMugs + `,"postcode":2134}`, 422, "invalid", "postcode: This must be a string"},
			{"k", `{` + twoMugs + `,"expected_total_cents":"3600"}`, 422, "invalid", "expected_total_cents: This must be a whole number"},
			{"k", `{` + twoMugs + `,"repeat_of":"x"}`, 422, "invalid", "repeat_of"},
			{"k", `{` + twoMugs + `,"note":"a\u0000"}`, 422, "invalid", "note: This holds a character"},
			{"k", `{` + twoMugs + `,"note":"a` + "\xff" + `"}`, 422, "invalid", "note: This holds a character"},
			{"k", `{` + twoMugs + `,"note":"a\ud83d"}`, 422, "invalid", "note: This holds a character"},
			{"k", `{"lines":{},` + details + `}`, 422, "invalid", "lines: This must be an array"},
			{"k", `{` + strings.Replace(twoMugs, "GB", "GB.", 1) + `}`, 422, "invalid", "country: This must be a two-letter ISO"},
			{"k", `{}`, 422, "invalid", "lines: There is nothing"},
			{"k", line(`1`), 422, "invalid", "lines[0]: This must be an object"},
			{"k", line(`{"sku":"mug","qty":1}`), 422, "invalid", "lines[0].qty"},
			{"k", line(`{"sku":"mug","quantity":1.5}`), 422, "invalid", "lines[0].quantity"},
			{"k", line(`{"sku":"mug","quantity":99999999999999999999}`), 422, "invalid", "lines[0].quantity"},
			{"k", line(`{"sku":"mug","quantity":-1},{"sku":"mug","quantity":2}`), 422, "invalid", "lines[0].quantity: Enter a whole number from 1 to 999"},
			{"k", line(`{"sku":"mug","quantity":1},{"sku":"jug","quantity":1}`), 422, "invalid", "lines[1].sku: No product"},
			{"k", line(strings.Repeat(`{"sku":"mug","quantity":1},`, 50) + `{"sku":"mug","quantity":1}`), 422, "invalid", "at most 50"},
			{"k", `{` + twoMugs + `,"expected_total_cents":0}`, 409, "total-changed", "3,600"},
			{"k", line(`{"sku":"radio","quantity":6}`), 409, "sold-out", "radio: 5 left"},
		} {
			reply := api.post("/orders", row.key, row.body)
			assert.Equal(t, row.status, reply.Status, reply.Body)
			assert.Equal(t, row.code, reply.Code, reply.Body)
			assert.Contains(t, reply.Detail, row.detail)
		}
		assert.Zero(t, shop.Orders())
		assert.Equal(t, http.StatusCreated, api.place("k", mug()).Status)
	})
}

func TestKeysAndLookAlikes(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		api, key := newApp(t, shop), strings.Repeat("k", 255)
		first := api.place(key, mug())
		reused := api.post("/orders", key, `{`+twoMugs+`,"note":"new"}`)
		assert.Equal(t, http.StatusUnprocessableEntity, reused.Status)
		assert.Equal(t, "key-reused", reused.Code)
		assert.NotEqual(t, first.Number, newApp(t, shop).place(key, mug()).Number, "a key is its customer's own")

		for _, key := range []string{"", "second"} {
			asked := api.place(key, mug())
			assert.Equal(t, "possible-duplicate", asked.Code)
			assert.Equal(t, first.Number, asked.Order)
		}
		again := mug()
		again.RepeatOf = strings.ToLower(first.Number)
		second := api.place("", again)
		assert.Equal(t, http.StatusCreated, second.Status)
		assert.Equal(t, second.Number, api.place("", again).Order, "with no key, a retry gets the question")
	})
}

func TestReadingAndCancellingThroughTheAPI(t *testing.T) {
	shop := shoptest.Start(t)
	api, stranger := newApp(t, shop), newApp(t, shop)
	assert.JSONEq(t, `{"orders":[],"next":null}`, api.get("/orders").Body)
	for i := range 21 {
		order := mug()
		order.Address = "Door " + strconv.Itoa(i)
		api.place("", order)
	}
	var page struct {
		Orders []struct{ Address string }
		Next   string
	}
	require.NoError(t, json.Unmarshal([]byte(api.get("/orders").Body), &page))
	assert.Len(t, page.Orders, 20)
	assert.Equal(t, "Door 20", page.Orders[0].Address)
	assert.Regexp(t, `"Door 0".*"next":null`, api.get(strings.TrimPrefix(page.Next, "/api/v1")).Body)
	assert.Equal(t, "malformed", api.get("/orders?before=x").Code)

	path := "/orders/" + models.OrderID(1).Number()
	assert.Equal(t, "not-found", stranger.get(path).Code)
	assert.Equal(t, "not-found", stranger.post(path+"/cancel", "", "").Code)
	assert.Contains(t, api.get(path).Body, `"status":"placed"`)
	for range 2 {
		assert.Equal(t, api.post(path+"/cancel", "", "").Body, api.get(path).Body)
	}
	stranger.Token = "wrong"
	assert.Equal(t, http.StatusUnauthorized, stranger.get("/orders").Status)
	assert.Contains(t, stranger.get("/products").Body, `{"sku":"mug","name":"Speckled mug","price_cents":1800,"stock":360}`)

	shop.Exec("UPDATE orders SET status = 'shipped' WHERE id = 2")
	assert.Equal(t, "shipped", api.post("/orders/"+models.OrderID(2).Number()+"/cancel", "", "").Code)
	shop.OnSave.Set(func(func() (models.Decision, error)) (models.Decision, error) { return models.Decision{}, errBroken })
	assert.Contains(t, api.place("k", mug()).Detail, "safe to try again")
}

func TestAnAccountsTokenSeesWhatItsBrowserOrdered(t *testing.T) {
	shop := shoptest.Start(t)
	b, api := shop.Browser(), newApp(t, shop)
	number := b.Place(b.Fill("mug", "mug"))
	enter(b, "/signup")
	assert.Equal(t, http.StatusUnauthorized, api.post("/tokens", "", `{"email":"shopper@example.com","password":"wrong"}`).Status)
	assert.Equal(t, http.StatusUnauthorized, api.post("/tokens", "", `{"email":"shopper@example.com"}`).Status)
	api.Token = api.post("/tokens", "", `{"email":"Shopper@example.com","password":"correct horse"}`).Token
	assert.Equal(t, number, api.place("key", mug()).Order)
}

func TestClientsThatRetryByThemselvesGetOneOrderThroughAProxyThatCutsReplies(t *testing.T) {
	retrying := retryablehttp.NewClient()
	retrying.Logger, retrying.RetryWaitMin, retrying.RetryWaitMax = nil, time.Millisecond, time.Millisecond
	for name, row := range map[string]struct {
		client *http.Client
		cuts   int64
	}{
		"net/http":         {&http.Client{Transport: new(http.Transport)}, 1}, // it resends when a reused connection dies
		"go-retryablehttp": {retrying.StandardClient(), 3},
	} {
		t.Run(name, func(t *testing.T) {
			shop := shoptest.Start(t)
			api, err := shopper.NewApp(t.Context(), shop.URL, row.client)
			require.NoError(t, err)
			var arrivals atomic.Int64
			shop.OnRequest.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				if arrivals.Add(1) > row.cuts {
					next.ServeHTTP(w, r)
					return
				}
				next.ServeHTTP(httptest.NewRecorder(), r)
				panic(http.ErrAbortHandler)
			})
			reply, err := api.Place(t.Context(), "key", mug())
			require.NoError(t, err)
			assert.Equal(t, row.cuts+1, arrivals.Load())
			assert.Equal(t, "true", reply.Header.Get("Idempotent-Replayed"))
			assert.Equal(t, []string{reply.Number}, shop.Strings("SELECT number FROM orders"))
		})
	}
}
