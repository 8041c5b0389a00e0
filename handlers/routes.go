package handlers

import (
	"net/http"

	"oneorder/internal/checkout"
	"oneorder/models"
	"oneorder/models/payments"

	"github.com/labstack/echo/v4"
)

func (s *server) routes(e *echo.Echo) {
	get := func(path string, h echo.HandlerFunc) { e.Match([]string{http.MethodGet, http.MethodHead}, path, h) }
	post := func(path string, h echo.HandlerFunc) { e.POST(path, h) }

	get("/", s.page(showCatalogue))
	get("/products/:sku", s.page(showProduct))
	get("/cart", s.page(showCart))
	post("/cart", s.page(addToCart))
	get("/cart/line", s.page(showCart)) // a refusal leaves this in the address bar
	post("/cart/line", s.page(updateCart))
	get("/checkout", s.page(showCheckout))
	post("/checkout", s.postCheckout)
	post("/checkout/keep", s.postFormat3Button(checkout.Keep))
	post("/checkout/adjust", s.postFormat3Button(checkout.Adjust))
	get("/orders", s.page(showOrders))
	get("/orders/:number", s.showOrder)
	get("/orders/:number/cancel", s.page(confirmCancelling))
	post("/orders/:number/cancel", s.page(cancelOrder))
	get("/orders/:number/pay", s.showOrder) // a failure leaves this in the address bar
	post("/orders/:number/pay", s.page(payOrder))
	get("/orders/:number/payment", s.page(showPayment))
	get("/orders/:number/return/:attempt", s.page(returnFromProvider))
	post(WebhookPath, s.takeNotice)
	e.Any(TestProviderPath+"/*", s.serveTestProvider)

	get("/signin", s.page(showSignIn))
	post("/signin", s.page(signIn))
	get("/signup", s.page(showSignUp))
	post("/signup", s.page(signUp))
	post("/signout", s.page(signOut))

	get("/desk", s.staff(showDesk))
	get("/desk/chart", s.staff(showChart))
	post("/desk/samples", s.staff(makeSamples))
	get("/desk/cases/:id", s.staff(showCase))
	post("/desk/cases/:id", s.staff(resolveCase))
	get("/desk/orders", s.staff(searchOrders))
	get("/desk/orders/:number", s.staff(showDeskOrder))
	post("/desk/orders/:number/ship", s.staff(shipOrder))
	get("/desk/orders/:number/cancel", s.staff(confirmStep(models.ActionCancelled)))
	post("/desk/orders/:number/cancel", s.staff(cancelAtDesk))
	get("/desk/orders/:number/keep", s.staff(confirmStep(models.ActionNotReturned)))
	post("/desk/orders/:number/keep", s.staff(closeReturn(s.Orders.LetKeep)))
	get("/desk/orders/:number/return", s.staff(confirmStep(models.ActionReturned)))
	post("/desk/orders/:number/return", s.staff(closeReturn(s.Orders.TakeBack)))
	post("/desk/orders/:number/link", s.staff(linkOrders))
	post("/desk/orders/:number/retry", s.staff(seeToPayment(payments.RetryRefund)))
	get("/desk/orders/:number/settle", s.staff(confirmSettling))
	post("/desk/orders/:number/settle", s.staff(seeToPayment(payments.SettleByHand)))
	get("/desk/payments", s.staff(showWorklist))
	get("/desk/payments/strays/:session", s.staff(showStray))
	post("/desk/payments/strays/:session", s.staff(closeStray))
	get("/desk/products", s.staff(showProducts))
	post("/desk/products", s.staff(addProduct))
	get("/desk/products/:sku", s.staff(showProductForm))
	post("/desk/products/:sku", s.staff(editProduct))
	post("/desk/products/:sku/hide", s.staff(hideProduct(true)))
	post("/desk/products/:sku/show", s.staff(hideProduct(false)))

	post("/api/v1/tokens", s.apiToken)
	get("/api/v1/products", s.apiProducts)
	post("/api/v1/orders", s.bearer(s.apiPlaceOrder))
	get("/api/v1/orders", s.bearer(s.apiOrders))
	get("/api/v1/orders/:number", s.bearer(s.apiOrder))
	post("/api/v1/orders/:number/cancel", s.bearer(s.apiCancel))
	post("/api/v1/orders/:number/pay", s.bearer(s.apiPay))
	get("/api/v1/openapi.yaml", serveOpenAPI)

	if s.Lab != nil {
		s.Lab(Router{s, e, s.servesLab})
	}

	get("/static/*", serveStatic)
	get("/healthz", healthy)
	get("/readyz", s.ready)
}
