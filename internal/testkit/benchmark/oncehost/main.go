// Command oncehost does the peer's work through the middleware of package once, on net/http and with
// no Redis. Like the peer it checks no token; it takes the token as the scope.
package main

import (
	"database/sql"
	"errors"
	"flag"
	"log"
	"net/http"
	"runtime/debug"

	"github.com/goccy/go-json"

	"oneorder/internal/testkit/benchmark/work"
	"oneorder/once"
)

func main() {
	address, data := flag.String("addr", "", ""), flag.String("data", "", "")
	flag.Parse()
	debug.SetGCPercent(400)
	db, err := work.Open(*data, 2) // one writes while the other looks up keys
	if err != nil {
		log.Fatal(err)
	}
	store, err := once.New(db)
	if err != nil {
		log.Fatal(err)
	}
	guard, err := once.NewMiddleware(store, once.Options{Scope: func(r *http.Request) string { return r.Header.Get("Authorization") }})
	if err != nil {
		log.Fatal(err)
	}
	http.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	http.Handle("POST /api/v1/orders", guard.Wrap(http.HandlerFunc(placeOrder)))
	log.Fatal(http.ListenAndServe(*address, nil))
}

func placeOrder(w http.ResponseWriter, r *http.Request) {
	var o work.Order
	if json.NewDecoder(r.Body).Decode(&o) != nil {
		w.WriteHeader(http.StatusBadRequest)
	} else if err := o.Save(once.Tx(r)); errors.Is(err, sql.ErrNoRows) {
		w.WriteHeader(http.StatusConflict)
	} else if err != nil {
		once.WriteError(w, r, err)
	} else {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusCreated)
		_ = json.NewEncoder(w).Encode(o.Receipt()) // The middleware notices a reply that is too large.
	}
}
