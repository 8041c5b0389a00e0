package app_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"os"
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
	"oneorder/models/desk"
)

// copyFormat3 makes format-3.db the database in a shop's folder, and returns the file's name.
func copyFormat3(t *testing.T, dir string) string {
	t.Helper()
	content, err := os.ReadFile("testdata/format-3.db")
	require.NoError(t, err)
	file := filepath.Join(dir, db.FileName)
	require.NoError(t, os.WriteFile(file, content, 0o600))
	return file
}

// format-3.db was written by the first version, and format-3.json is what its made-up clients held.
// Never make them again: they stand for the shops that are out there.
func TestADatabaseOfFormat3OpensWholeAndStillReplays(t *testing.T) {
	var held struct{ Token, Body, Reply, Cookies, Form, FormOrder, StaffPassword string }
	text, err := os.ReadFile("testdata/format-3.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &held))
	shop := shoptest.Start(t, func(s *app.Settings) { copyFormat3(t, s.Database.Dir) })
	shop.Jump(time.Until(models.Time(shop.Int("SELECT max(placed_at) FROM orders")).UTC()))

	t.Run("every order", func(t *testing.T) {
		numbers := shop.Strings("SELECT number FROM orders")
		require.Len(t, numbers, 516)
		for _, number := range numbers {
			id, _ := models.ParseNumber(number)
			order, err := shop.Store.Order(t.Context(), id)
			require.NoError(t, err)
			assert.EqualValues(t, shop.Int("SELECT total_cents FROM orders WHERE number = ?", number), order.Lines.TotalCents())
		}
	})

	t.Run("every account and case", func(t *testing.T) {
		account, agent := shop.Browser(), shop.Browser()
		assert.Contains(t, account.Post("/signin", "email", "shopper@example.com", "password", "correct horse").Words(".orders"), "as a duplicate")
		assert.Contains(t, agent.Post("/signin", "email", accounts.FirstStaff, "password", held.StaffPassword).Words(".queue"), "Case 2")
		assert.Contains(t, agent.Get("/desk/cases/1").Words(".notice"), "Decided: duplicates")
		assert.Regexp(t, "Flagged.*Kept.*Shipped", agent.Get("/desk/orders/"+held.FormOrder).Words(".history"))
		for _, query := range []string{"示例", "7804"} {
			assert.Contains(t, agent.Get("/desk/orders?q="+url.QueryEscape(query)).Words("tbody"), models.OrderID(1).Number())
		}
	})

	t.Run("request IDs, fingerprints and the match index", func(t *testing.T) {
		values, err := url.ParseQuery(held.Form)
		require.NoError(t, err)
		page := shop.Browser().Tab("Cookie", held.Cookies).Submit(shopper.Form{Action: "/checkout", Values: values})
		assert.Equal(t, "/orders/"+held.FormOrder, page.Path)

		post := func(token, key, body string) shopper.Reply {
			client := shopper.App{Site: shop.URL, Client: shop.Server.Client(), Token: token}
			reply, err := client.Call(t.Context(), http.MethodPost, "/orders", key, []byte(body))
			require.NoError(t, err)
			return reply
		}
		assert.Equal(t, held.Reply, post(held.Token, "stored-key", held.Body).Body)
		assert.Equal(t, "possible-duplicate", post(held.Token, "new-key", strings.Replace(held.Body, "８８", " 88 ", 1)).Code)
		assert.Equal(t, 516, shop.Orders())

		post(held.Token, "new-key", strings.Replace(held.Body, "100000", "100001", 1))
		shop.Check()
		assert.EqualValues(t, desk.SameCustomer|desk.SamePhone|desk.SameName, shop.Int("SELECT reasons FROM cases WHERE id = 3"))
		assert.Equal(t, 3, shop.Int("SELECT count(*) FROM cases"), "filing the old orders again opens no case")
	})
}
