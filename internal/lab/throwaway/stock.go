package throwaway

import "context"

// LeaveOneUnit sets a product's stock to one, as staff would at the desk.
func (s *Shop) LeaveOneUnit(ctx context.Context, sku string) error {
	catalogue, err := s.Store.Catalogue()
	if err != nil {
		return err
	}
	edited, _ := catalogue.Find(sku)
	shown := edited.Stock
	edited.Stock = 1
	return s.Store.EditProduct(ctx, edited, shown)
}
