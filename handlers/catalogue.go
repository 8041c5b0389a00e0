package handlers

import (
	"net/http"

	"oneorder/models"
	"oneorder/views"
)

func showCatalogue(v *visit) error {
	const perPage = 24
	catalogue, err := v.Store.Catalogue()
	if err != nil {
		return err
	}
	page := v.pageNumber()
	rest := catalogue.Products[min(page*perPage, len(catalogue.Products)):]
	return v.render(http.StatusOK, views.Catalogue(v.view, rest[:min(perPage, len(rest))], page, len(rest) > perPage))
}

func showProduct(v *visit) error {
	product, err := v.product(param(v.c, "sku"))
	if err != nil {
		return err
	}
	return v.render(http.StatusOK, views.Product(v.view, product, "1", nil))
}

func (v *visit) product(sku string) (models.Product, error) {
	catalogue, err := v.Store.Catalogue()
	if err != nil {
		return models.Product{}, err
	}
	product, ok := catalogue.Find(sku)
	if !ok {
		return product, models.ErrNotFound
	}
	return product, nil
}
