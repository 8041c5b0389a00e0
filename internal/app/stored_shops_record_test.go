//go:build unix && integration && fixtures

package app_test

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"oneorder/internal/app"
	"oneorder/internal/shopper"
	"oneorder/internal/testkit/madeup"
	"oneorder/internal/testkit/servers"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
	"oneorder/models/accounts"
	"oneorder/models/db"
)

var firstVersion = flag.String("first-version", "", "a build of the first version, which takes no cards, to record in place of this one")

func TestRecordStoredShops(t *testing.T) {
	shoptest.OnEachBackend(t, func(t *testing.T, backend shoptest.Backend) {
		database := backend.Database(t)
		shop := startProgram(t, database)
		r := recorder{t: t, site: shop.URL(), DB: shoptest.Connect(t, database)}
		r.Exec("UPDATE products SET stock = 1000")
		r.useTheAPI()
		r.useTheForm()
		r.useTheDesk(database.Dir)
		if *firstVersion == "" {
			r.payByCard()
		}
		engine, _, _ := strings.Cut(backend.Name, "+")
		name := filepath.Join(storedShops, fmt.Sprintf("format-%d-%s", r.Int(formatQuery), engine))
		require.NoError(t, r.Pool().Close()) // The last connection moves SQLite's log into the file.
		require.Zero(t, shop.Stop(syscall.SIGTERM))

		text, err := json.MarshalIndent(r.held, "", "  ")
		require.NoError(t, cmp.Or(err, os.WriteFile(name+".json", text, 0o644), os.WriteFile(name+".gz", archive(t, database), 0o644)))
	})
}

func startProgram(t *testing.T, database models.Options) *servers.Process {
	group, err := servers.NewGroup()
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, group.Close()) })
	address, _ := group.Address()
	binary, flags := *firstVersion, []string{"--data", database.Dir, "--database-url", database.URL, "--rate-limit", "0"}
	if binary == "" {
		binary, err = group.Build("oneorder")
		require.NoError(t, err)
		providerBinary, err := group.Build(servers.ProviderPackage)
		require.NoError(t, err)
		provider, err := group.Provider(providerBinary, address, servers.Prompt)
		require.NoError(t, err)
		flags = append(flags, provider.ShopFlags...)
	}
	shop, err := group.ShopAt(address, binary, flags...)
	require.NoError(t, err)
	return shop
}

func archive(t *testing.T, database models.Options) []byte {
	content, err := os.ReadFile(filepath.Join(database.Dir, db.FileName))
	if database.URL != "" {
		content, err = exec.CommandContext(t.Context(), "pg_dump", "--no-owner", "--no-privileges", database.URL).Output()
	}
	require.NoError(t, err)
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err = packer.Write(content)
	require.NoError(t, cmp.Or(err, packer.Close()))
	return packed.Bytes()
}

// recorder uses a shop through HTTP, as any version takes it.
type recorder struct {
	held
	shoptest.DB
	t    *testing.T
	site string
	app  *shopper.App
}

func (r *recorder) newApp() *shopper.App {
	client, err := shopper.NewApp(r.t.Context(), r.site, http.DefaultClient)
	require.NoError(r.t, err)
	return client
}

func (r *recorder) place(client *shopper.App, key string, order shopper.Order) shopper.Reply {
	reply, err := client.Place(r.t.Context(), key, order)
	require.NoError(r.t, err)
	require.Equal(r.t, http.StatusCreated, reply.Status, reply.Body)
	return reply
}

func stranger(n int) shopper.Details {
	d, _ := madeup.Person(n)
	return shopper.Details{Name: d.Name, Phone: d.Phone, Country: d.Country, Address: d.Address}
}

func kettleFor(n int) shopper.Order {
	return shopper.Order{Lines: []shopper.Line{{SKU: "kettle", Quantity: 1}}, Details: stranger(n)}
}

// useTheAPI places enough orders to fill a page of the match index, which then holds the first of them.
func (r *recorder) useTheAPI() {
	r.app = r.newApp()
	r.Token, r.Reply = r.app.Token, r.place(r.app, "stored", keyedOrder()).Body
	for n := range 512 {
		r.place(r.newApp(), "key", kettleFor(n))
	}
	r.Suspect = r.place(r.newApp(), "key", kettleFor(0)).Number
}

func (r *recorder) useTheForm() {
	open := func(b shoptest.Browser, sku string, n int) heldTab {
		require.NoError(r.t, b.Add(r.t.Context(), sku, 1))
		form, err := b.Checkout(r.t.Context(), stranger(n))
		require.NoError(r.t, err)
		return heldTab{Cookies: r.cookiesOf(b), Form: form}
	}
	guest, account := shoptest.NewBrowser(r.t, r.site), shoptest.NewBrowser(r.t, r.site)
	r.SentForm = open(guest, "clock", 1000)
	r.SentForm.Order = guest.Place(r.SentForm.Form)
	r.GuestForm = open(shoptest.NewBrowser(r.t, r.site), "lamp", 1001)

	asGuest := account.Place(open(account, "plant", 1002).Form)
	account.Post("/signup", "email", accountEmail, "password", accountPassword)
	r.AccountForm = open(account, "lamp", 1002)
	r.AccountForm.Order = asGuest
}

func (r *recorder) useTheDesk(data string) {
	password, err := os.ReadFile(app.PasswordFile(data))
	require.NoError(r.t, err)
	agent := shoptest.NewBrowser(r.t, r.site)
	r.StaffPassword = strings.TrimSpace(string(password))
	agent.Post("/signin", "email", accounts.FirstStaff, "password", r.StaffPassword)
	r.AgentCookies = r.cookiesOf(agent)
	r.await("SELECT count(*) FROM orders WHERE id > (SELECT checked_up_to FROM settings)")
	require.Equal(r.t, http.StatusOK, agent.Post("/desk/orders/"+r.SentForm.Order+"/ship").Status)
}

func (r *recorder) payByCard() {
	r.CardOrders = map[string]string{}
	for n, payment := range []string{"unpaid", "paid", "refunded"} {
		order := kettleFor(2000 + n)
		order.Lines[0].SKU, order.Payment = []string{"candle", "notebook", "radio"}[n], "card"
		number := r.place(r.app, payment, order).Number
		page, err := r.app.Pay(r.t.Context(), number)
		require.NoError(r.t, err)
		r.CardOrders[number] = payment
		if payment != "unpaid" {
			shoptest.NewBrowser(r.t, "").Post(page.URL, "card", "pay")
		}
		if payment == "refunded" {
			_, err = r.app.Call(r.t.Context(), http.MethodPost, "/orders/"+number+"/cancel", "", nil)
			require.NoError(r.t, err)
		}
	}
	r.await("SELECT count(*) FROM orders WHERE payment = 'refunding'")
}

// await waits until the query counts nothing.
func (r *recorder) await(query string) {
	require.NoError(r.t, servers.Await(func() error {
		if r.Int(query) > 0 {
			return errors.New(query)
		}
		return nil
	}))
}

func (r *recorder) cookiesOf(b shoptest.Browser) string {
	site, err := url.Parse(r.site + "/")
	require.NoError(r.t, err)
	var pairs []string
	for _, cookie := range b.Client.Jar.Cookies(site) {
		pairs = append(pairs, cookie.String())
	}
	return strings.Join(pairs, "; ")
}
