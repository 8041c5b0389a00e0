package payments

// Booked is what one transaction has added to an order's books.
type Booked struct {
	Charges int
	Refunds []RefundState // the state that each refund has newly reached
}

func bookedBetween(before, after *Books) Booked {
	booked := Booked{Charges: len(after.Charges()) - len(before.Charges())}
	for i, r := range after.Refunds {
		if r.State != RefundSending && (i >= len(before.Refunds) || r.State != before.Refunds[i].State) {
			booked.Refunds = append(booked.Refunds, r.State)
		}
	}
	return booked
}
