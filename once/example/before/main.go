// This shop has the duplicate-order bug: it saves every request that arrives.
package main

import (
	"crypto/rand"
	"flag"
	"fmt"
	"html/template"
	"log"
	"net/http"

	"gorm.io/driver/sqlite"
	"gorm.io/gorm"
	_ "modernc.org/sqlite" // needs no C compiler
)

type order struct {
	ID                     int
	Shopper, Name, Address string
}

var pages = template.Must(template.New("").Parse(`
{{define "form"}}<!doctype html><html lang="en"><title>Mug shop</title><h1>Order a mug</h1>
<form method="post" action="/orders">
  <p><label>Name <input name="name" value="Ada Lovelace" required></label>
  <p><label>Address <input name="address" value="23 High St" required></label>
  <p><button>Place order</button>
</form>{{end}}
{{define "orders"}}<!doctype html><html lang="en"><title>Mug shop</title><h1>Your orders</h1>
{{range .}}<p>Order {{.ID}}: a mug for {{.Name}}, {{.Address}}{{end}}
<p><a href="/">Order another</a>{{end}}`))

func main() {
	address := flag.String("addr", "127.0.0.1:8081", "where to listen")
	file := flag.String("db", "mugs.db", "the SQLite file")
	flag.Parse()
	db, err := gorm.Open(sqlite.New(sqlite.Config{DriverName: "sqlite", DSN: *file + "?_journal_mode=WAL&_synchronous=FULL&_busy_timeout=5000"}))
	must(err)
	must(db.AutoMigrate(&order{}))

	http.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		remember(w, r, "shopper")
		_ = pages.ExecuteTemplate(w, "form", nil)
	})
	place := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		must(db.Create(&order{Shopper: shopper(r), Name: r.FormValue("name"), Address: r.FormValue("address")}).Error)
		http.Redirect(w, r, "/orders", http.StatusSeeOther)
	})
	http.Handle("POST /orders", place)
	http.HandleFunc("GET /orders", func(w http.ResponseWriter, r *http.Request) {
		var orders []order
		must(db.Order("id").Find(&orders, "shopper = ?", shopper(r)).Error)
		_ = pages.ExecuteTemplate(w, "orders", orders)
	})
	http.HandleFunc("GET /count", func(w http.ResponseWriter, _ *http.Request) {
		var count int64
		must(db.Model(&order{}).Count(&count).Error)
		fmt.Fprintln(w, count)
	})
	log.Println("listening on http://" + *address)
	log.Fatal(http.ListenAndServe(*address, nil))
}

// remember returns the random ID in a cookie, and sets one if there is none.
func remember(w http.ResponseWriter, r *http.Request, name string) string {
	cookie, err := r.Cookie(name)
	if err != nil {
		cookie = &http.Cookie{Name: name, Value: rand.Text(), HttpOnly: true, SameSite: http.SameSiteLaxMode}
		http.SetCookie(w, cookie)
	}
	return cookie.Value
}

func shopper(r *http.Request) string {
	if cookie, err := r.Cookie("shopper"); err == nil {
		return cookie.Value
	}
	return ""
}

// must keeps the example short. In a handler, net/http logs the panic and ends that one request.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
