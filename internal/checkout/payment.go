package checkout

import (
	"strings"

	"oneorder/internal/input"
	"oneorder/models"
)

// Card is the value of the field "payment" that chooses a card.
const Card = "card"

// ByCard reports whether the shopper chose to pay by card.
func (s *Submission) ByCard() bool { return s.payment() == Card }

func (s *Submission) payment() string { return strings.ToLower(input.Trim(s.Payment)) }

func (s *Submission) checkPayment() input.Cause {
	switch payment := s.payment(); {
	case payment == Card && !s.CardOffered:
		return input.NotOffered
	case payment == Card, payment == "", payment == models.OnDelivery.String():
		return ""
	}
	return input.Unknown
}

// unpayable is the writer's refusal as a field's. Only the writer knows the total of an order from the API.
func unpayable(totalCents int64) input.Problem {
	if totalCents < models.MinCardCents {
		return input.Problem{Field: "payment", Cause: input.TooSmall, Limit: models.MinCardCents}
	}
	return input.Problem{Field: "payment", Cause: input.TooLarge, Limit: models.MaxCardCents}
}
