package app_test

import (
	"cmp"
	"compress/gzip"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/app"
	"oneorder/internal/shopper"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
	"oneorder/models/accounts"
	"oneorder/models/db"
)

func TestMain(m *testing.M) { shoptest.Main(m) }

// A stored shop is a database that some version of the program wrote, and what its clients held when it
// stopped. "task fixtures" records one for each engine. Never record a released format again.
const storedShops = "testdata/shops"

const formatQuery = "SELECT max(version_id) FROM goose_db_version"

// held is what the clients of a stored shop had.
type held struct {
	Token, Reply  string // of the app that sent keyedOrder under the key "stored"
	SentForm      heldTab
	GuestForm     heldTab // open, and not sent
	AccountForm   heldTab // likewise
	AgentCookies  string
	StaffPassword string
	Suspect       string            // an order that an open case holds
	CardOrders    map[string]string // how each of the app's card orders stood
}

type heldTab struct {
	Cookies, Order string
	Form           shopper.Form
}

const accountEmail, accountPassword = "shopper@example.com", "correct horse"

func keyedOrder() shopper.Order {
	return shopper.Order{
		Lines: []shopper.Line{{SKU: "mug", Quantity: 2}, {SKU: "bowl", Quantity: 1}},
		Name:  "欧阳示例", Phone: "138 0013 8000", Country: "CN",
		Address: "北京市朝阳区示例路８８号 501室",
	}
}

func TestEveryStoredShopOpensWhole(t *testing.T) {
	shoptest.OnEachBackend(t, func(t *testing.T, backend shoptest.Backend) {
		engine, _, _ := strings.Cut(backend.Name, "+")
		files, err := filepath.Glob(filepath.Join(storedShops, "format-*-"+engine+".json"))
		require.NoError(t, err)
		require.NotEmpty(t, files)
		for _, file := range files {
			t.Run(filepath.Base(file), func(t *testing.T) {
				shop := openStored(t, backend, strings.TrimSuffix(file, ".json"))
				t.Run("keys and forms replay", shop.replays)
				t.Run("carts and open forms order once", shop.ordersOpenForms)
				t.Run("accounts and sign-ins", shop.knowsItsPeople)
				t.Run("orders are asked about, matched and found", shop.remembersItsOrders)
				t.Run("payments", shop.keepsItsBooks)
			})
		}
	})
}

type storedShop struct {
	*shoptest.Shop
	held
	app *shopper.App
}

// openStored fails if the start changes any row that people rely on.
func openStored(t *testing.T, backend shoptest.Backend, name string) (s storedShop) {
	text, err := os.ReadFile(name + ".json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &s.held))
	var before []string
	var format int
	s.Shop = backend.Start(t, func(settings *app.Settings) {
		restore(t, name+".gz", settings.Database)
		old := shoptest.Connect(t, settings.Database)
		before, format = contents(t, old), old.Int(formatQuery)
	})
	require.Equal(t, before, contents(t, s.DB))
	assert.Equal(t, s.Int(formatQuery) > format, strings.Contains(s.Log(), "step=1 of="), "an upgrade shows its progress")
	s.Jump(time.Until(models.Time(s.Int("SELECT max(placed_at) FROM orders")).UTC()))
	s.app = &shopper.App{Site: s.URL, Client: s.Server.Client(), Token: s.Token}
	return s
}

// restore unpacks SQLite's file, or the output of pg_dump.
func restore(t *testing.T, archive string, to models.Options) {
	file, err := os.Open(archive)
	require.NoError(t, err)
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	require.NoError(t, err)
	if to.URL == "" {
		content, err := io.ReadAll(unpacked)
		require.NoError(t, cmp.Or(err, os.WriteFile(filepath.Join(to.Dir, db.FileName), content, 0o600)))
		return
	}
	psql := exec.CommandContext(t.Context(), "psql", "--no-psqlrc", "--set", "ON_ERROR_STOP=1", to.URL)
	psql.Stdin = unpacked
	output, err := psql.CombinedOutput()
	require.NoError(t, err, string(output))
}

func contents(t *testing.T, database shoptest.DB) (rows []string) {
	for _, table := range [][2]string{
		{"orders", "id number status shopper_id request_id digest total_cents placed_at repeat_of duplicate_of name phone country address postcode note"},
		{"order_lines", "order_id sku quantity price_cents"},
		{"order_events", "order_id at actor action case_id"},
		{"products", "sku name name_zh price_cents stock"},
		{"accounts", "id email password_hash staff"},
		{"guest_links", "guest_id account_id"},
		{"cases", "id opened_at verdict"},
		{"case_orders", "case_id order_id"},
	} {
		found := database.Strings("SELECT '' || " + strings.ReplaceAll(table[1], " ", " || '|' || ") + " FROM " + table[0] + " ORDER BY 1")
		require.NotEmpty(t, found, table[0])
		rows = append(rows, found...)
	}
	return rows
}

func (s storedShop) browser(t *testing.T, cookies string) shoptest.Browser {
	parsed, err := http.ParseCookie(cookies)
	require.NoError(t, err)
	site, err := url.Parse(s.URL)
	require.NoError(t, err)
	b := shoptest.NewBrowser(t, s.URL)
	b.Client.Jar.SetCookies(site, parsed)
	return b
}

func (s storedShop) replays(t *testing.T) {
	orders := s.Orders()
	reply, err := s.app.Place(t.Context(), "stored", keyedOrder())
	require.NoError(t, err)
	assert.Equal(t, s.Reply, reply.Body)
	assert.Equal(t, "/orders/"+s.SentForm.Order, s.browser(t, s.SentForm.Cookies).Submit(s.SentForm.Form).Path)
	assert.Equal(t, orders, s.Orders())
}

// The guest sends the form first, and the account looks at its cart first.
func (s storedShop) ordersOpenForms(t *testing.T) {
	orders, guest, account := s.Orders(), s.browser(t, s.GuestForm.Cookies), s.browser(t, s.AccountForm.Cookies)
	assert.Contains(t, account.Get("/cart").Words("main"), "$68.00")
	for b, form := range map[*shoptest.Browser]shopper.Form{&guest: s.GuestForm.Form, &account: s.AccountForm.Form} {
		number := b.Place(form)
		assert.Equal(t, number, b.Submit(form).Order())
		assert.NotContains(t, b.Get("/cart").Words("main"), "$68.00")
	}
	assert.Equal(t, orders+2, s.Orders())
}

func (s storedShop) knowsItsPeople(t *testing.T) {
	assert.Contains(t, s.browser(t, s.AccountForm.Cookies).Get("/orders").Words("main"), accountEmail)
	assert.Contains(t, s.Browser().Post("/signin", "email", accountEmail, "password", accountPassword).Words(".orders"), s.AccountForm.Order)
	assert.Equal(t, "/desk", s.Browser().Post("/signin", "email", accounts.FirstStaff, "password", s.StaffPassword).Path)
}

func (s storedShop) remembersItsOrders(t *testing.T) {
	agent, first := s.browser(t, s.AgentCookies), models.OrderID(1).Number()
	s.Check()
	assert.Equal(t, 1, s.Int("SELECT count(*) FROM cases WHERE verdict = ''"))
	assert.Equal(t, http.StatusConflict, agent.Post("/desk/orders/"+s.Suspect+"/ship").Status)
	for _, query := range []string{"欧阳示例", "13800138000", first} {
		assert.Contains(t, agent.Get("/desk/orders?q="+url.QueryEscape(query)).Words("tbody"), first, query)
	}

	respelt := keyedOrder()
	respelt.Phone = "+86 13800138000"
	asked, err := s.app.Place(t.Context(), "new", respelt)
	require.NoError(t, err)
	assert.Equal(t, [2]string{"possible-duplicate", first}, [2]string{asked.Code, asked.Order})

	stranger, err := shopper.NewApp(t.Context(), s.URL, s.Server.Client())
	require.NoError(t, err)
	twin, err := stranger.Place(t.Context(), "new", respelt)
	require.NoError(t, err)
	s.Check()
	assert.Equal(t, []string{twin.Number}, s.Strings("SELECT number FROM matches JOIN orders ON id = later WHERE earlier = 1"))
}

func (s storedShop) keepsItsBooks(t *testing.T) {
	agent := s.browser(t, s.AgentCookies)
	for number, payment := range s.CardOrders {
		reply, err := s.app.Call(t.Context(), http.MethodGet, "/orders/"+number, "", nil)
		require.NoError(t, err)
		assert.Equal(t, payment, reply.Payment)
		assert.Contains(t, agent.Get("/desk/orders/"+number).Words(".ledger"), "cs_test_")
	}
	reply, err := s.app.Call(t.Context(), http.MethodGet, "/orders/"+models.OrderID(1).Number(), "", nil)
	require.NoError(t, err)
	assert.Equal(t, "on-delivery", reply.Payment)
}
