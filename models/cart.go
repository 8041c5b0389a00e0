package models

import (
	"crypto/rand"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Cart is what a guest or an account means to order. Each has at most one.
type Cart struct {
	Owner ShopperID `gorm:"primaryKey"`
	// ID is the request ID of the cart's checkout form, so a reload or a second tab is the same intent.
	// The cart gets a new one whenever goods leave it for an order, and no ID is ever used again.
	ID string
	// Shopper is whom the order is stored under. It differs from Owner while an account holds a cart
	// that it took over from a guest, so that the guest's open forms stay the same intent.
	Shopper   ShopperID
	Lines     Lines
	Typing    Typing  // what was in the checkout form when the shopper last left it
	Presses   string  // the latest presses of "Add to cart", with spaces between
	LastOrder OrderID // the last order that a form placed from it
	ChangedAt Time
}

// NewRequestID returns 130 random bits.
func NewRequestID() string { return rand.Text() }

// NewCart returns an empty cart, which is not stored until it changes.
func NewCart(owner ShopperID) Cart { return Cart{Owner: owner, ID: NewRequestID(), Shopper: owner} }

// Spend takes goods out and gives the cart its next ID, after which its earlier forms order nothing.
func (c *Cart) Spend(goods Lines) {
	c.ID, c.Shopper = NewRequestID(), c.Owner
	c.Lines, c.Typing = c.Lines.Without(goods), Typing{}
}

// rememberedPresses is far more than can be on their way at once from one person's tabs.
const rememberedPresses = 16

// Pressed reports whether the cart has had this press of "Add to cart" already.
func (c *Cart) Pressed(press string) bool { return slices.Contains(strings.Fields(c.Presses), press) }

// Remember notes a press for Pressed. An empty one is never recognised.
func (c *Cart) Remember(press string) {
	presses := strings.Fields(c.Presses + " " + press)
	c.Presses = strings.Join(presses[max(0, len(presses)-rememberedPresses):], " ")
}

// absorb moves another cart's goods and typing into this one. An empty cart takes over the other's ID
// as well. A product that is in both keeps the larger quantity, since it is most likely one wish.
func (c *Cart) absorb(other Cart) {
	if len(c.Lines) == 0 && len(other.Lines) > 0 {
		c.ID, c.Shopper = other.ID, other.Shopper
	}
	for _, line := range other.Lines {
		c.Lines = c.Lines.With(line.SKU, max(line.Quantity, c.Lines.Of(line.SKU).Quantity))
	}
	if other.Typing != (Typing{}) && len(other.Lines) > 0 {
		c.Typing = other.Typing
	}
	for press := range strings.FieldsSeq(other.Presses) {
		c.Remember(press)
	}
	c.LastOrder = max(c.LastOrder, other.LastOrder)
}

func (c *Cart) equal(other *Cart) bool {
	return c.ID == other.ID && slices.Equal(c.Lines, other.Lines) && c.Typing == other.Typing &&
		c.Presses == other.Presses && c.LastOrder == other.LastOrder
}

// Typing is the checkout form's fields, as typed. The form has the parts of an address apart, because
// browsers fill them in apart; an order has them joined.
type Typing struct {
	Delivery
	District, City, Region string
	Payment                string `json:",omitempty"`
	KeptUntil              Time   // in a cart; after that, whoever is at the browser may be someone else
}

// Value stores the typing as JSON, or as nothing if there is none.
func (t Typing) Value() (driver.Value, error) { return t.stored(), nil }

func (t Typing) stored() string {
	if t == (Typing{}) {
		return ""
	}
	text, _ := json.Marshal(t) // strings and a number cannot fail
	return string(text)
}

// Scan reverses Value.
func (t *Typing) Scan(stored any) error {
	*t = Typing{}
	if text, _ := stored.(string); text != "" {
		return json.Unmarshal([]byte(text), t)
	}
	return nil
}

// Value stores a cart's lines in one column.
func (ls Lines) Value() (driver.Value, error) { return ls.String(), nil }

// Scan reverses Value.
func (ls *Lines) Scan(stored any) error {
	text, _ := stored.(string)
	lines, ok := ParseLines(text)
	if !ok {
		return fmt.Errorf("the stored lines %q cannot be read", text)
	}
	*ls = lines
	return nil
}
