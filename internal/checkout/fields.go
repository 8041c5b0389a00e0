package checkout

import (
	"fmt"
	"strings"

	"oneorder/internal/input"
	"oneorder/models"
)

// The most characters that each field may hold.
const (
	MaxName     = 100
	MaxPhone    = 50
	MaxAddress  = 500
	MaxPostcode = 20
	MaxNote     = 1000
)

// Trimmed returns the details as they are stored.
func Trimmed(d models.Delivery) models.Delivery {
	return models.Delivery{
		Name: input.Trim(d.Name), Phone: input.Trim(d.Phone), Country: strings.ToUpper(input.Trim(d.Country)),
		Address: input.Trim(d.Address), Postcode: input.Trim(d.Postcode), Note: input.Trim(d.Note),
	}
}

func checkFields(typed models.Lines, d *models.Draft) (phoneKey string, problems input.Problems) {
	problems = checkLines(typed, d.Lines)
	problems.Required("name", d.Name, MaxName)
	problems.Required("phone", d.Phone, MaxPhone)
	knownCountry := input.IsCountry(d.Country)
	if _, refused := problems.Of("phone"); !refused && knownCountry {
		var ok bool
		if phoneKey, ok = input.Phone(d.Phone, d.Country); !ok {
			problems.Add("phone", input.Malformed, 0)
		}
	}
	if !knownCountry {
		problems.Add("country", input.Unknown, 0)
	}
	problems.Required("address", d.Address, MaxAddress)
	problems.Optional("postcode", d.Postcode, MaxPostcode)
	problems.Optional("note", d.Note, MaxNote)
	return phoneKey, problems
}

func checkLines(typed, merged models.Lines) (problems input.Problems) {
	if len(typed) == 0 {
		return input.Problems{{Field: "lines", Cause: input.Missing}}
	} else if len(typed) > models.MaxLines {
		return input.Problems{{Field: "lines", Cause: input.TooLong, Limit: models.MaxLines}}
	}
	for i, line := range typed {
		if line.SKU == "" || !input.Readable(line.SKU) {
			problems.Add(fmt.Sprintf("lines[%d].sku", i), input.Unknown, 0)
		}
		if line.Quantity < 1 || max(line.Quantity, merged.Of(line.SKU).Quantity) > models.MaxQuantity {
			problems.Add(fmt.Sprintf("lines[%d].quantity", i), input.Malformed, models.MaxQuantity)
		}
	}
	return problems
}
