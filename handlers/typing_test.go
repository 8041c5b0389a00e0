package handlers_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"oneorder/internal/shopper"
	"oneorder/internal/testkit/shoptest"
)

func TestWhatPeopleTypeIsStoredAndShownAsTyped(t *testing.T) {
	accepted := map[string][]string{
		"name": {"李", "Cher", "古丽米热·艾比布力", "刘䶮", "𠮷田", "O’Brien", "Nguyễn Văn An", "John Smith 3rd", "张三[7839]",
			strings.Repeat("张", 100), `"><script>x</script>`, "100%s '; DROP TABLE orders; --"},
		"phone": {"138 0013 8000", "+86 138-0013-8000", "0086 13800138000", "(+86)13800138000", "１３８００１３８０００",
			"13800138000-7804", "13800138000转7804", "010-12345678", "+852 9123 4567", "+44 (0)7700 900123"},
		"address":  {"北京市朝阳区建国路８８号　３号楼２单元５０１室", "Flat 2/1, 12½ St. John's Rd", "Rose Cottage", "Line one\nLine two", strings.Repeat("𠮷", 500)},
		"postcode": {"sw1a1aa", "02134", "１０００００"},
		"note":     {"放门口🙏", "<b>ring</b> & wait", "=1+1", "🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F", strings.Repeat("𠮷", 1000)},
	}
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		staff := shop.Staff("agent@example.com")
		for field, values := range accepted {
			for _, value := range values {
				b := shop.Browser()
				typed := "\u3000\u202d " + strings.ReplaceAll(value, "\n", "\r\n") + "\u202c\u200b"
				number := b.Place(b.Fill("mug").With("country", "cn").With("phone", "13900139000").With(field, typed))
				assert.Equal(t, []string{value}, shop.Strings("SELECT "+field+" FROM orders WHERE number = ?", number))
				assert.Contains(t, b.Get("/orders/"+number).Find(".details").Text(), value)
				assert.Contains(t, staff.Get("/desk/orders/"+number).Find(".details").Text(), value)
			}
		}
	})
}

func TestBadInputGetsAMessageBesideItsField(t *testing.T) {
	type row struct{ field, typed, message string }
	rows := []row{
		{"name", "   ", "Enter your name"}, {"name", "\u3000", "Enter your name"}, {"name", "\u200b", "Enter your name"},
		{"name", "\u3164", "Enter your name"}, {"name", strings.Repeat("张", 101), "at most 100 characters"},
		{"phone", "", "Enter a phone number"}, {"phone", "138****8000", "like 07400 123456"}, {"phone", "123", "like 07400"},
		{"phone", "07700 900123 / 07700 900124", "one complete phone number"}, {"phone", strings.Repeat("1", 51), "at most 50"},
		{"country", "", "Choose a country"}, {"country", "ZZ", "Choose a country"},
		{"address", "\r\n", "Enter the delivery address"}, {"address", strings.Repeat("a", 501), "at most 500 characters"},
		{"postcode", strings.Repeat("1", 21), "at most 20 characters"}, {"note", strings.Repeat("🙏", 1001), "at most 1,000 characters"},
	}
	for _, field := range []string{"name", "phone", "address", "postcode", "note"} {
		rows = append(rows, row{field, "a\x00b", "cannot be read"}, row{field, "a\xffb", "cannot be read"})
	}
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		b := shop.Browser()
		form := b.Fill("mug")
		for _, r := range rows {
			page := b.Submit(form.With(r.field, r.typed))
			assert.Equal(t, http.StatusUnprocessableEntity, page.Status, r)
			assert.Contains(t, page.Words("#"+r.field+"-error"), r.message, r)
			assert.Contains(t, page.Find("#"+r.field+"[aria-invalid]").AttrOr("aria-describedby", ""), r.field+"-error", r)
			assert.Equal(t, 1, page.Find(".notice a[href='#"+r.field+"']").Length(), r)
		}
		for _, lines := range []string{"", "nonsense", "mug:0:1800", "mug:1000:1800", "mug:999:1800|mug:1:1800", "%00:1:1",
			strings.Repeat("mug:1:1800|", 50) + "mug:1:1800"} {
			assert.Equal(t, http.StatusUnprocessableEntity, b.Submit(form.With("lines", lines)).Status, lines)
		}
		assert.Zero(t, shop.Orders())
	})
}

func TestQuantities(t *testing.T) {
	shop := shoptest.Start(t)
	for _, typed := range []string{" 2 ", "２", "02"} {
		page := shop.Browser().Post("/cart", "sku", "mug", "quantity", typed)
		assert.Equal(t, "2", page.Find("[name=quantity]").AttrOr("value", ""), typed)
	}
	b := shop.Browser()
	b.Fill("mug")
	for _, typed := range []string{"-1", "1.5", "1e3", strings.Repeat("9", 20), "1000", "", "two"} {
		for _, path := range []string{"/cart", "/cart/line"} {
			page := b.Post(path, "sku", "mug", "quantity", typed)
			assert.Equal(t, http.StatusUnprocessableEntity, page.Status, typed)
			assert.Contains(t, page.Words(".error"), "from 1 to 999", typed)
			assert.Equal(t, typed, page.Find("[name=quantity]").AttrOr("value", "none"))
		}
	}
	assert.Contains(t, b.Post("/cart", "sku", "mug", "quantity", "999").Words(".error"), "more than 999")
}

func TestAnOrderNumberIsTheSameInAnyCase(t *testing.T) {
	b := shoptest.Start(t).Browser()
	number := b.Place(b.Fill("mug"))
	for _, typed := range []string{strings.ToLower(number), "%20" + number + "%20", strings.ReplaceAll(number, "-", "")} {
		assert.Equal(t, number, b.Get("/orders/"+typed).Order())
	}
}

func TestThePartsOfAnAddressAreStoredWhole(t *testing.T) {
	shop := shoptest.Start(t)
	for _, row := range []struct{ address, district, city, region, want string }{
		{"人民路1号", "西湖区", "杭州市", "浙江省", "浙江省杭州市西湖区人民路1号"},
		{"建国路88号", "朝阳区", "北京市", "北京市", "北京市朝阳区建国路88号"},
		{"浙江省杭州市西湖区人民路1号", "西湖区", "杭州市", "浙江省", "浙江省杭州市西湖区人民路1号"},
		{"中山路1号", "", "中山", "广东", "广东中山中山路1号"},
		{"朝阳北路1号", "朝阳", "北京", "", "北京朝阳朝阳北路1号"},
		{"浙江省杭州市人民路1号", "西湖区", "", "", "浙江省杭州市西湖区人民路1号"},
		{"浙江省杭州市人民路1号", "", "杭州", "浙江", "浙江省杭州市人民路1号"},
		{"1 High Street, Oxford OX1 1AA", "", "Oxford", "", "1 High Street, Oxford OX1 1AA"},
		{"세종대로 110", "중구", "서울특별시", "", "서울특별시 중구 세종대로 110"},
		{"1 High Street", "", " Oxford ", "", "1 High Street\nOxford"},
		{"1 Oxford Street", "", "Oxford", "Oxfordshire", "1 Oxford Street\nOxford\nOxfordshire"},
		{"1 High Street, oxford", "", "Oxford", "", "1 High Street, oxford"},
	} {
		b := shop.Browser()
		form := b.Fill("mug").With("address", row.address).With("district", row.district).With("city", row.city).With("region", row.region)
		number := b.Place(form)
		assert.Equal(t, []string{row.want}, shop.Strings("SELECT address FROM orders WHERE number = ?", number))
		assertReplay(t, number, b.Submit(form))
	}
	b := shop.Browser()
	assert.Contains(t, b.Submit(b.Fill("mug").With("address", " ").With("city", "Oxford")).Words("#address-error"), "Enter the delivery address")
}

func TestTypingOutlastsEveryWayOffTheCheckoutAndEndsWithTheSignOut(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		b := shop.Browser()
		b.Fill("mug")
		typed := func(b shoptest.Browser) string {
			values := b.Get("/checkout").Form("#checkout").Values
			return values.Get("name") + values.Get("city")
		}
		leave := func(button, name string) *shopper.Page {
			return b.Submit(b.Get("/checkout").Press(button).With("name", name).With("city", "!"))
		}
		assert.Zero(t, b.Get("/checkout").Find("a[href^='/']").Length(), "a plain link would drop the typing")
		for button, path := range map[string]string{".edit": "/cart", ".brand": "/", "[value='/orders']": "/orders", "[name=lang]": "/checkout"} {
			assert.Equal(t, path, leave(button, path+"\x00").Path)
			assert.Equal(t, path+"\uFFFD!", typed(b))
		}
		assert.Equal(t, "确认订单", b.Get("/checkout").Words("h1"))
		assert.Contains(t, leave(".edit", strings.Repeat("a", 101)).Words("#name-error"), "100")

		signUp := leave("[value='/signin']", "Private").Find(".actions a").AttrOr("href", "")
		assert.Equal(t, "Private", enter(b, signUp).Form("#checkout").Values.Get("name"), "signing up returns to the checkout")
		assert.Zero(t, shop.Orders())

		leave(".edit", "Forgotten")
		shop.Jump(61 * time.Minute)
		assert.Empty(t, typed(b), "after an hour it may be another person")

		leave(".edit", "Private")
		b.Post("/signout")
		b.Fill("mug")
		assert.Empty(t, typed(b), "the next person")
		enter(b, "/signin")
		assert.Empty(t, typed(b))
	})
}

func TestSwitchingTheLanguageHidesNoChangeAndNoOrder(t *testing.T) {
	shop := shoptest.Start(t)
	b := shop.Browser()
	form := b.Fill("mug")
	shop.Exec("UPDATE products SET price_cents = 9900 WHERE sku = 'mug'")
	page := b.Submit(b.Submit(form.With("lang", "zh-CN")).Form("#checkout"))
	assert.Equal(t, "changed", page.Outcome())

	form = page.Form("#checkout")
	number := b.Deaf().Place(form)
	assertReplay(t, number, b.Submit(form.With("lang", "en")))
	assert.Equal(t, "edited", b.Submit(form.With("lang", "zh-CN").With("note", "new")).Outcome())
	b.Submit(form.With("go", "/orders"))
	b.Fill("lamp")
	assert.Empty(t, b.Get("/checkout").Form("#checkout").Values.Get("name"), "typing ends with its order")
}
