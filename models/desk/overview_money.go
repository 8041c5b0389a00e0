package desk

import (
	"maps"
	"slices"

	"gorm.io/gorm"

	"oneorder/models"
)

// inTestMoney is the SQL for a row of the table whose ID is that of an order in test money. The order's
// last attempt to pay decides, so one that has had none is not.
func inTestMoney(table string) string {
	return "(SELECT NOT live FROM payment_attempts WHERE order_id = " + table + ".id ORDER BY position DESC LIMIT 1)"
}

// setTestMoneyApart moves the value of orders in test money out of the overview's sums, and into TestCents.
// The tallies cannot do that, because an order may be counted before its shopper starts to pay.
func (o *Overview) setTestMoneyApart(q *gorm.DB, noted notes) error {
	var anyAttempt bool
	if err := q.Raw("SELECT EXISTS (SELECT 1 FROM payment_attempts)").Scan(&anyAttempt).Error; err != nil || !anyAttempt {
		return err
	}
	purchases, err := purchasesInTestMoney(q, noted)
	if err != nil {
		return err
	}
	tallied := counts{}
	for _, p := range purchases {
		tallied.addPurchase(p, 1)
	}
	var duplicates int64
	err = q.Model(&models.Order{}).Where("duplicate_of <> 0 AND " + inTestMoney("orders")).
		Select("CAST(coalesce(sum(total_cents), 0) AS BIGINT)").Scan(&duplicates).Error

	// These reads come after those of the sums, and may have seen more. The sums never go below zero for that.
	atDesk := o.Totals[TallyDesk]
	o.Totals[TallyDesk] = Amount{atDesk.Count, max(0, atDesk.Cents-duplicates)}
	o.TestCents = tallied[quarterTally{name: TallySaved}].Cents + duplicates
	o.SavedCents = max(0, o.SavedCents-o.TestCents)
	return err
}

// purchasesInTestMoney joins those that are stored with those that are only noted.
func purchasesInTestMoney(q *gorm.DB, noted notes) (notes, error) {
	var stored []Purchase
	if err := q.Where(inTestMoney("purchases")).Find(&stored).Error; err != nil {
		return nil, err
	}
	found := notes{}
	for _, p := range stored {
		found.add(p)
	}
	for some := range slices.Chunk(slices.Collect(maps.Keys(noted)), idsAtOnce) {
		var ids []PurchaseID
		if err := q.Model(&models.Order{}).Where("id IN ? AND "+inTestMoney("orders"), some).Pluck("id", &ids).Error; err != nil {
			return nil, err
		}
		for _, id := range ids {
			found.add(noted[id])
		}
	}
	return found, nil
}
