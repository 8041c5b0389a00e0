package shopper

import "net/url"

// Details is what a shopper types into the checkout.
type Details struct {
	Name    string `json:"name"`
	Phone   string `json:"phone"`
	Country string `json:"country"`
	Address string `json:"address"`
}

// Sample returns made-up details, with a number that is reserved for fiction.
func Sample() Details { return Details{"Sample Shopper", "07700 900123", "GB", "23 High St, Flat 1a"} }

// Neighbour returns another shopper's made-up details.
func Neighbour() Details { return Details{"Second Shopper", "07700 900456", "GB", "7 Mill Lane"} }

// OtherFlat is the Sample at another address, for which the textbook's 32-bit hash is the same.
func OtherFlat() Details {
	d := Sample()
	d.Address = "23 High St, Flat 2B"
	return d
}

func (d Details) values() url.Values {
	return url.Values{"name": {d.Name}, "phone": {d.Phone}, "country": {d.Country}, "address": {d.Address}}
}
