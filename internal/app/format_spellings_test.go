package app_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/app"
	"oneorder/internal/shopper"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
)

// spelt is an order for one mug, with the hashes and keys that the first version computed for it.
type spelt struct {
	typed, respelt models.Delivery
	digest         string
	fingerprint    int64
	keys           oldKeys
}

type oldKeys struct {
	NameKey, PhoneKey string
	AddressKey        int64
}

var (
	german = spelt{
		models.Delivery{Name: "José Núñez", Phone: "49 171 2345678", Country: "DE", Address: "Flat #2, Königsweg 1", Postcode: "94103-1234"},
		models.Delivery{Name: "Jose Nunez", Phone: "+49 171 2345678", Country: "DE", Address: "Flat 2, Konigsweg 1", Postcode: "94103"},
		"bd44fa2c28a795cb8a2dc2e931d78497", -1237761533703379306,
		oldKeys{NameKey: "josénúñez", PhoneKey: "+49491712345678;", AddressKey: -3635764162287918070},
	}
	argentine = spelt{
		models.Delivery{Name: "José", Phone: "+54 9 11 2345 1111", Country: "AR", Address: "Calle 1"},
		models.Delivery{Name: "José", Phone: "11 2345 1111", Country: "AR", Address: "Calle 1"},
		"870d0993c25bf3a392fd64a0e4cfa5ba", -2192702024813655081,
		oldKeys{NameKey: "josé", PhoneKey: "+5491123451111;", AddressKey: 6241425154212790727},
	}
	digitLost = spelt{
		typed:  models.Delivery{Name: "Li", Phone: "1380013800", Country: "CN", Address: "Door"},
		digest: "7991a01be77ba9b440036ea2bae9788f", fingerprint: 1938590344756002055,
		keys: oldKeys{NameKey: "li", PhoneKey: "+861380013800;", AddressKey: -4681679528287172364},
	}
)

// startWithOldSpellings adds rows to a copy of format-3.db, which has none that today's rules read
// differently. The orders get the IDs from 517 on, and belong to the client that holds the token.
func startWithOldSpellings(t *testing.T, orders []spelt) *shoptest.Shop {
	shop := shoptest.Start(t, func(s *app.Settings) {
		copyFormat3(t, s.Database.Dir)
		db := shoptest.Connect(t, s.Database)
		for i, o := range orders {
			id, d := models.OrderID(517+i), o.typed
			db.Exec(`INSERT INTO orders (id, number, shopper_id, request_id, digest, fingerprint, total_cents, placed_at, repeat_of,
					name_key, phone_key, address_key, name, phone, country, address, postcode, note)
				SELECT ?, ?, shopper_id, ?, ?, ?, 1800, placed_at, 0, ?, ?, ?, ?, ?, ?, ?, ?, '' FROM orders WHERE id = 1`,
				id, id.Number(), d.Country, o.digest, o.fingerprint, o.keys.NameKey, o.keys.PhoneKey, o.keys.AddressKey,
				d.Name, d.Phone, d.Country, d.Address, d.Postcode)
			db.Exec("INSERT INTO order_lines VALUES (?, 'mug', 1, 1800)", id)
		}
		db.Exec("INSERT INTO accounts SELECT 'MALFORMED', 'wu@qq.com。', password_hash, FALSE FROM accounts WHERE NOT staff")
		db.Exec("UPDATE accounts SET email = 'li@qq。com' WHERE email = 'shopper@example.com'")
	})
	shop.Jump(time.Until(models.Time(shop.Int("SELECT max(placed_at) FROM orders")).UTC()))
	return shop
}

func TestWhatFormat3SpeltDifferentlyStillWorks(t *testing.T) {
	var held struct{ Token string }
	text, err := os.ReadFile("testdata/format-3.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &held))
	orders := []spelt{german, argentine, digitLost}
	shop := startWithOldSpellings(t, orders)
	post := func(key string, d models.Delivery) shopper.Reply {
		body := fmt.Sprintf(`{"lines":[{"sku":"mug","quantity":1}],"name":%q,"phone":%q,"country":%q,"address":%q,"postcode":%q}`,
			d.Name, d.Phone, d.Country, d.Address, d.Postcode)
		client := shopper.App{Site: shop.URL, Client: shop.Server.Client(), Token: held.Token}
		reply, err := client.Call(t.Context(), http.MethodPost, "/orders", key, []byte(body))
		require.NoError(t, err)
		return reply
	}

	t.Run("orders replay and are found, even with a phone that is now refused", func(t *testing.T) {
		assert.Equal(t, http.StatusUnprocessableEntity, post("new", digitLost.typed).Status)
		agent := shop.Staff("agent@example.com")
		shop.Check()
		for i, o := range orders {
			number := models.OrderID(517 + i).Number()
			reply := post(o.typed.Country, o.typed)
			assert.Equal(t, http.StatusCreated, reply.Status)
			assert.Contains(t, reply.Body, number)
			for _, query := range []string{o.typed.Name, o.typed.Phone} {
				assert.Contains(t, agent.Get("/desk/orders?q="+url.QueryEscape(query)).Words("tbody"), number)
			}
		}
	})

	t.Run("a look-alike gets the question, and the phone's key is as before", func(t *testing.T) {
		for _, o := range []spelt{german, argentine} {
			assert.Equal(t, "possible-duplicate", post("new", o.typed).Code)
			assert.Equal(t, "possible-duplicate", post("new", o.respelt).Code)
			o.typed.Postcode = "10115"
			require.Equal(t, http.StatusCreated, post("corrected-"+o.typed.Country, o.typed).Status)
			order, err := shop.Store.Order(t.Context(), models.OrderID(shop.Int("SELECT max(id) FROM orders")))
			require.NoError(t, err)
			assert.Equal(t, o.keys.PhoneKey, order.PhoneKey)
		}
	})

	t.Run("accounts sign in", func(t *testing.T) {
		for _, email := range []string{"li@qq。com", "li@qq.com", "wu@qq.com。"} {
			assert.Equal(t, "/orders", shop.Browser().Post("/signin", "email", email, "password", "correct horse").Path, email)
		}
	})
}
