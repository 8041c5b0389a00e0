package onceecho_test

import (
	"cmp"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/driver/sqlite"
	"gorm.io/gorm"
	_ "modernc.org/sqlite"

	"oneorder/once"
	"oneorder/once/onceecho"
)

type Order struct{ ID int }

func openStore() (*gorm.DB, *once.Store) {
	db, err := gorm.Open(sqlite.New(sqlite.Config{DriverName: "sqlite", DSN: ":memory:"}))
	if err != nil {
		log.Fatal(err)
	}
	store, err := once.New(db)
	if err = cmp.Or(err, db.AutoMigrate(&Order{})); err != nil {
		log.Fatal(err)
	}
	return db, store
}

func signIn(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error { c.Set("user", "ada"); return next(c) }
}

func send(e *echo.Echo, method string) *httptest.ResponseRecorder {
	r, w := httptest.NewRequest(method, "/orders", nil), httptest.NewRecorder()
	r.Header.Set("Idempotency-Key", "cart-1")
	e.ServeHTTP(w, r)
	return w
}

func ExampleMiddleware() {
	_, store := openStore()
	guard, err := once.NewMiddleware(store, once.Options{Scope: func(r *http.Request) string {
		user, _ := onceecho.Context(r).Get("user").(string)
		return user
	}})
	if err != nil {
		log.Fatal(err)
	}
	e := echo.New()
	e.POST("/orders", func(c echo.Context) error {
		var order Order
		if err := once.Tx(c.Request()).Create(&order).Error; err != nil {
			return err
		}
		return c.JSON(http.StatusCreated, order)
	}, signIn, onceecho.Middleware(guard))

	for range 2 {
		reply := send(e, http.MethodPost)
		fmt.Print(reply.Code, " ", reply.Body)
	}
	// Output:
	// 201 {"ID":1}
	// 201 {"ID":1}
}

func TestAHandlersErrorOrPanicRollsBack(t *testing.T) {
	wrap := func(m *once.Middleware) echo.MiddlewareFunc { return echo.WrapMiddleware(m.Wrap) }
	soldOut := func(echo.Context) error { return echo.NewHTTPError(http.StatusConflict, "sold out") }
	thanks := func(c echo.Context) error { return c.String(http.StatusCreated, "thanks") }
	for name, c := range map[string]struct {
		adapt          func(*once.Middleware) echo.MiddlewareFunc
		answer         echo.HandlerFunc
		status, orders int
		body           string
	}{
		"silence":            {onceecho.Middleware, func(echo.Context) error { return nil }, 200, 1, ""},
		"error":              {onceecho.Middleware, soldOut, 409, 0, `{"message":"sold out"}`},
		"reply, then error":  {onceecho.Middleware, func(c echo.Context) error { return cmp.Or(thanks(c), soldOut(c)) }, 409, 0, `{"message":"sold out"}`},
		"panic":              {onceecho.Middleware, func(c echo.Context) error { panic(thanks(c)) }, 500, 0, `{"message":"Internal Server Error"}`},
		"wrapped, success":   {wrap, thanks, 201, 1, "thanks"},
		"wrapped, error":     {wrap, soldOut, 500, 0, "The request failed"},
		"wrapped, and panic": {wrap, func(c echo.Context) error { panic(thanks(c)) }, 500, 0, ""},
	} {
		t.Run(name, func(t *testing.T) {
			db, store := openStore()
			guard, err := once.NewMiddleware(store, once.Options{Scope: func(*http.Request) string { return "ada" }})
			require.NoError(t, err)
			e := echo.New()
			e.Logger.SetOutput(io.Discard)
			e.Use(middleware.Recover(), c.adapt(guard))
			e.POST("/orders", func(ctx echo.Context) error {
				return cmp.Or(once.Tx(ctx.Request()).Create(&Order{}).Error, c.answer(ctx))
			})
			e.GET("/orders", soldOut)

			for range 2 {
				w := send(e, http.MethodPost)
				assert.Equal(t, c.status, w.Code)
				assert.Regexp(t, "^"+c.body, w.Body.String())
				assert.Equal(t, c.body != "" && c.body[0] == '{', w.Header().Get("Content-Type") == echo.MIMEApplicationJSON)
			}
			assert.EqualValues(t, c.orders, db.Find(&[]Order{}).RowsAffected)
			assert.Equal(t, http.StatusConflict, send(e, http.MethodGet).Code)
		})
	}
}
