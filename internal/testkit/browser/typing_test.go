//go:build integration

package browser

import (
	"fmt"
	"maps"
	"testing"

	"github.com/chromedp/cdproto/autofill"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// typeEverything fills every field of the checkout, and returns the values.
func (b tab) typeEverything() map[string]string {
	b.t.Helper()
	typed := map[string]string{
		"name": "Ada Quill", "country": "IE", "phone": "+44 7700 900456", "address": "4 Quince Lane\nBack door",
		"district": "Rathmines", "city": "Dublin", "region": "Leinster", "postcode": "D06 X2P1", "note": "The key is under the mat",
	}
	for field, value := range typed {
		b.set("#"+field, value)
	}
	return typed
}

func (b tab) typing() map[string]string {
	b.t.Helper()
	b.see("#checkout")
	return b.eval[map[string]string]("Object.fromEntries(%s.map(field => [field.name, field.value]))", shown("#checkout .field [name]"))
}

func TestTypingSurvivesEveryWayOutOfTheCheckout(t *testing.T) {
	const signIn = "header [name=go][value='/signin']"
	for name, detour := range map[string]func(scene){
		"Edit": func(s scene) {
			s.press(editButton)
			s.set("#quantity-0", "2")
			s.press(checkOut)
		},
		"language": func(s scene) {
			s.press("[name=lang]")
			assert.Equal(s.t, "提交订单", s.text(placeButton))
		},
		"sign in": func(s scene) {
			s.shop.Browser().Post("/signup", "email", email, "password", password)
			s.press(signIn)
			s.fillAccount(email, password)
			s.press(accountButton)
			s.see(signOutButton)
		},
		"sign up": func(s scene) {
			s.press(signIn)
			s.press(".actions a")
			s.fillAccount(email, password)
			s.press(accountButton)
			s.see(signOutButton)
		},
	} {
		t.Run(name, func(t *testing.T) {
			withAndWithoutScript(t, func(s scene) {
				s.atCheckout()
				typed := s.typeEverything()
				detour(s)
				assert.Equal(s.t, typed, s.typing())
				assert.Zero(s.t, s.shop.Orders())
			})
		})
	}
}

func TestTheNextPersonGetsNoneOfTheTyping(t *testing.T) { withAndWithoutScript(t, signOutAndHandOver) }

func signOutAndHandOver(s scene) {
	s.signUp()
	s.atCheckout()
	typed := s.typeEverything()
	s.press(editButton)
	s.press(signOutButton)
	assertNone := func(where string) {
		left := s.typing()
		maps.DeleteFunc(left, func(field, value string) bool { return value != typed[field] })
		assert.Empty(s.t, left, where)
	}

	// With a cart of the next person's, Back finds a checkout into which the browser could restore the old fields.
	s.add("lamp")
	for _, path := range []string{"/products/lamp", "/", "/cart", "/checkout"} {
		s.back()
		s.until("location.pathname === %q", path)
	}
	assert.Contains(s.t, s.text("#checkout .lines"), "amp")
	assertNone("after Back")
	s.open("/checkout")
	assertNone("on a new checkout")
}

func TestAFormFromBeforeASignOutOffersNothingToSend(t *testing.T) {
	withAndWithoutScript(t, func(s scene) {
		s.signUp()
		s.atCheckout()
		s.postUnseen("/checkout")
		s.postUnseen("/signout")
		s.submit("foreign")
		assert.Zero(s.t, s.count("main form, main button"))
		assert.Equal(s.t, "placed", rows(s.shop, statuses))
	})
}

func TestAFieldCannotBeChangedWhileTheOrderIsBeingPlaced(t *testing.T) {
	shop, b := start(t)
	b.fill("mug")
	typed, gate := b.typeEverything(), shop.HoldSave()
	b.click("#postcode")
	b.typeKeys(enterKey)
	gate.Wait()
	assert.Equal(t, "Placing your order…", b.text(".progress span"))
	b.typeKeys("9")
	for field := range typed {
		b.click("#" + field)
		b.typeKeys("a")
	}
	assert.Equal(t, typed, b.typing())
	gate.Open()
	b.see("[data-news=placed]")
}

func TestChromiumsAutofillStoresTheWholeAddress(t *testing.T) {
	for want, profile := range map[string]map[string]string{
		"浙江省杭州市西湖区人民路1号": {
			"NAME_FULL": "王小明", "PHONE_HOME_WHOLE_NUMBER": "+8613812345678", "ADDRESS_HOME_COUNTRY": "CN", "ADDRESS_HOME_STATE": "浙江省",
			"ADDRESS_HOME_CITY": "杭州市", "ADDRESS_HOME_DEPENDENT_LOCALITY": "西湖区", "ADDRESS_HOME_STREET_ADDRESS": "人民路1号",
		},
		"1 High Street\nOxford": {
			"NAME_FULL": "Ada Quill", "PHONE_HOME_WHOLE_NUMBER": "+447700900456", "ADDRESS_HOME_COUNTRY": "GB",
			"ADDRESS_HOME_CITY": "Oxford", "ADDRESS_HOME_STREET_ADDRESS": "1 High Street", "ADDRESS_HOME_ZIP": "OX1 4AA",
		},
	} {
		t.Run(profile["ADDRESS_HOME_COUNTRY"], func(t *testing.T) {
			shop, b := start(t)
			b.add("mug")
			b.open("/checkout")
			b.autofill("#name", profile)
			b.press(placeButton)
			b.see("[data-news=placed]")
			assert.Equal(t, want, rows(shop, "SELECT address FROM orders"))
			assert.Equal(t, profile["ADDRESS_HOME_COUNTRY"], rows(shop, "SELECT country FROM orders"))
		})
	}
}

// autofill picks a saved address, as a person would from the list under a field.
func (b tab) autofill(selector string, profile map[string]string) {
	b.t.Helper()
	address := new(autofill.Address)
	for name, value := range profile {
		address.Fields = append(address.Fields, &autofill.AddressField{Name: name, Value: value})
	}
	b.click(selector)
	field := b.call(runtime.Evaluate, runtime.EvaluateParams{Expression: fmt.Sprintf("document.querySelector(%q)", selector)})
	node := b.call(dom.DescribeNode, dom.DescribeNodeParams{ObjectID: field.Result.ObjectID})
	b.call(autofill.Enable, cdp.Empty{})
	b.call(autofill.Trigger, autofill.TriggerParams{FieldID: node.Node.BackendNodeID, Address: address})
	require.NotEmpty(b.t, b.value(selector))
}

func TestTheErrorSummarysLinksShowTheFieldsLabelAndMessage(t *testing.T) {
	withAndWithoutScript(t, func(s scene) {
		s.asPhone()
		s.add("mug")
		s.open("/checkout")
		s.submit("invalid")
		for _, field := range []string{"#name", "#phone", "#address"} {
			s.click(".notice a[href='" + field + "']")
			s.until("document.activeElement.matches(%q)", field)
			s.see(".field:has(" + field + ") .error")
			box := s.eval[struct{ Top, Bottom float64 }]("document.activeElement.closest('.field').getBoundingClientRect().toJSON()")
			assert.GreaterOrEqual(s.t, box.Top, 0.0, field)
			assert.LessOrEqual(s.t, box.Bottom, s.eval[float64]("innerHeight"), field)
		}
	})
}
