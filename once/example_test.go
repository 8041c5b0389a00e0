package once_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"time"

	"gorm.io/driver/sqlite"
	"gorm.io/gorm"

	"oneorder/once"
)

type Order struct {
	ID   int
	Item string
}

// openStore opens a database with a table of orders, and a store on it.
func openStore() *once.Store {
	db, err := gorm.Open(sqlite.New(sqlite.Config{DriverName: "sqlite", DSN: ":memory:"}))
	if err != nil {
		log.Fatal(err)
	}
	store, err := once.New(db)
	if err = errors.Join(err, db.AutoMigrate(&Order{})); err != nil {
		log.Fatal(err)
	}
	return store
}

func ExampleDo() {
	store := openStore()
	for _, item := range []string{"mug", "mug", "lamp"} {
		order, replayed, err := once.Do(context.Background(), store, once.Key{Scope: "ada", ID: "cart-1"}, item,
			func(tx *gorm.DB) (Order, error) {
				order := Order{Item: item}
				err := tx.Create(&order).Error
				return order, err
			})
		switch {
		case errors.Is(err, once.ErrKeyReused):
			fmt.Println("this cart has already been ordered")
		case err != nil:
			log.Fatal(err)
		default:
			fmt.Println("order", order.ID, "replayed:", replayed)
		}
	}
	// Output:
	// order 1 replayed: false
	// order 1 replayed: true
	// this cart has already been ordered
}

// A failure leaves the key unspent, so the same request can succeed later.
func ExampleDo_failure() {
	store := openStore()
	for stock := range 2 {
		_, replayed, err := once.Do(context.Background(), store, once.Key{Scope: "ada", ID: "cart-1"}, "mug",
			func(tx *gorm.DB) (struct{}, error) {
				if stock == 0 {
					return struct{}{}, errors.New("sold out")
				}
				return struct{}{}, tx.Create(&Order{Item: "mug"}).Error
			})
		fmt.Println("replayed:", replayed, "error:", err)
	}
	// Output:
	// replayed: false error: sold out
	// replayed: false error: <nil>
}

// signedInUser stands for the program's own sign-in.
func signedInUser(*http.Request) string { return "ada" }

func placeOrder(w http.ResponseWriter, r *http.Request) {
	order := Order{Item: r.FormValue("item")}
	if err := once.Tx(r).Create(&order).Error; err != nil {
		once.WriteError(w, r, err)
		return
	}
	http.Redirect(w, r, fmt.Sprint("/orders/", order.ID), http.StatusSeeOther)
}

func ExampleMiddleware_Wrap() {
	guard, err := once.NewMiddleware(openStore(), once.Options{Scope: signedInUser})
	if err != nil {
		log.Fatal(err)
	}
	handler := guard.Wrap(http.HandlerFunc(placeOrder))

	for _, key := range []string{"first", "first", "second"} {
		request, reply := httptest.NewRequest(http.MethodPost, "/orders?item=mug", nil), httptest.NewRecorder()
		request.Header.Set("Idempotency-Key", key)
		handler.ServeHTTP(reply, request)
		fmt.Printf("%s %q\n", reply.Header().Get("Location"), reply.Header().Get("Idempotent-Replayed"))
	}
	// Output:
	// /orders/1 ""
	// /orders/1 "true"
	// /orders/2 ""
}

// A browser sends no Idempotency-Key, so its form carries the key in a hidden field.
func ExampleMiddleware_Field() {
	guard, err := once.NewMiddleware(openStore(), once.Options{Scope: signedInUser})
	if err != nil {
		log.Fatal(err)
	}
	key := once.Key{Scope: "ada", ID: "cart-1"}
	fmt.Printf("%.36s…\n", guard.Field(key)) // This goes inside the <form>.

	form := url.Values{once.FieldName: {guard.FieldValue(key)}, "item": {"mug"}}
	for range 2 {
		request, reply := httptest.NewRequest(http.MethodPost, "/orders", strings.NewReader(form.Encode())), httptest.NewRecorder()
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		guard.Wrap(http.HandlerFunc(placeOrder)).ServeHTTP(reply, request)
		fmt.Println(reply.Header().Get("Location"))
	}
	// Output:
	// <input type="hidden" name="once_key"…
	// /orders/1
	// /orders/1
}

// Call Prune from a daily job.
func ExampleStore_Prune() {
	deleted, err := openStore().Prune(context.Background(), time.Now().AddDate(0, 0, -30))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(deleted, "keys were older than 30 days")
	// Output: 0 keys were older than 30 days
}
