package handlers

import (
	"encoding/json/v2"
	"errors"
	"net/http"
	"regexp"
	"strings"

	"golang.org/x/text/width"

	"oneorder/internal/input"
	"oneorder/models"
	"oneorder/views"
)

var skuPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]*$`)

func showProducts(v *visit) error { return v.drawProducts(http.StatusOK, v.typedProduct()) }

func (v *visit) typedProduct() views.ProductForm {
	field := v.form.Get
	return views.ProductForm{SKU: field("sku"), Name: field("name_en"), NameZh: field("name_zh"), Price: field("price"), Stock: field("stock")}
}

// typedEdit also reads the product as it was when the edit began.
func (v *visit) typedEdit() (views.ProductForm, error) {
	form := v.typedProduct()
	if json.Unmarshal([]byte(v.form.Get("shown")), &form.Shown) != nil || form.Shown.Stock < 0 {
		return form, errMalformed
	}
	return form, nil
}

func (v *visit) drawProducts(status int, form views.ProductForm) error {
	catalogue, err := v.Store.Catalogue()
	if err != nil {
		return err
	}
	v.view.Here = "/desk/products"
	return v.render(status, views.DeskProducts(v.view, catalogue, v.takeSaved(), form))
}

// showSaved redirects to the list. The news travels in a signed cookie, so no link can claim a change.
func (v *visit) showSaved(sku string) error {
	v.setCookie(savedCookie, v.signer.Seal("saved", sku))
	return v.redirect("/desk/products")
}

// takeSaved returns the SKU that showSaved left, once.
func (v *visit) takeSaved() string {
	fields, ok := v.signer.Open("saved", v.cookie(savedCookie), 1)
	if !ok || v.c.Request().Method != http.MethodGet {
		return ""
	}
	v.setCookie(savedCookie, "")
	return fields[0]
}

// storedProduct finds a hidden product too.
func (v *visit) storedProduct(sku string) (models.Product, error) {
	catalogue, err := v.Store.Catalogue()
	if err != nil {
		return models.Product{}, err
	}
	product, exists := catalogue.Stored(sku)
	if !exists {
		return product, models.ErrNotFound
	}
	return product, nil
}

// hideProduct makes the handler that hides a product, or the one that shows it again.
func hideProduct(hidden bool) func(*visit) error {
	return func(v *visit) error {
		product, err := v.storedProduct(param(v.c, "sku"))
		if err != nil {
			return err
		}
		if err := v.Store.HideProduct(v.ctx, product.SKU, hidden); err != nil {
			return err
		}
		return v.showSaved(product.SKU)
	}
}

func addProduct(v *visit) error {
	form := v.typedProduct()
	sku := strings.ToLower(width.Fold.String(input.Trim(form.SKU)))
	if !skuPattern.MatchString(sku) || len(sku) > models.MaxSKU {
		form.Problems.Add("sku", input.Malformed, models.MaxSKU)
	}
	product, f := v.checkProduct(sku, &form), failure{status: http.StatusUnprocessableEntity}
	if form.Problems == nil && !form.AskFree {
		err := v.Store.AddProduct(v.ctx, product)
		if err == nil {
			return v.showSaved(sku)
		} else if errors.Is(err, models.ErrSKUTaken) {
			form.Problems.Add("sku", input.Taken, 0)
		} else if f, err = refusal(err); err != nil {
			return err
		}
	}
	form.Error = f.code
	return v.drawProducts(f.status, form)
}

func showProductForm(v *visit) error {
	product, err := v.storedProduct(param(v.c, "sku"))
	if err != nil {
		return err
	}
	form := views.FormOf(product, product)
	if v.view.Restored {
		if form, err = v.typedEdit(); err != nil {
			return err
		}
	}
	return v.render(http.StatusOK, views.DeskProduct(v.view, product, form))
}

func editProduct(v *visit) error {
	stored, err := v.storedProduct(param(v.c, "sku"))
	if err != nil {
		return err
	}
	form, err := v.typedEdit()
	if err != nil {
		return err
	}
	edited, f := v.checkProduct(stored.SKU, &form), failure{status: http.StatusUnprocessableEntity}
	if form.Problems == nil && !form.AskFree {
		if err = v.Store.EditProduct(v.ctx, edited, form.Shown.Stock); err == nil {
			return v.showSaved(stored.SKU)
		} else if f, err = refusal(err); err != nil {
			return err
		}
		if stored, err = v.storedProduct(stored.SKU); err != nil {
			return err
		}
		form = views.FormOf(edited.Rebased(form.Shown, stored), stored)
	}
	form.Error, v.view.Here = f.code, v.c.Request().URL.RequestURI()
	return v.render(f.status, views.DeskProduct(v.view, stored, form))
}

// checkProduct returns the product that was typed, and notes in the form what is wrong with it.
func (v *visit) checkProduct(sku string, form *views.ProductForm) models.Product {
	p := models.Product{SKU: sku, Name: input.Trim(form.Name), NameZh: input.Trim(form.NameZh), Version: form.Shown.Version, EditedBy: v.agent()}
	form.Problems.Required("name_en", p.Name, models.MaxProductName)
	form.Problems.Optional("name_zh", p.NameZh, models.MaxProductName)
	var ok bool
	if p.PriceCents, ok = input.Cents(form.Price, models.MaxPriceCents); !ok {
		form.Problems.Add("price", input.NumberCause(form.Price), models.MaxPriceCents/100)
	}
	if p.Stock, ok = input.Whole(form.Stock, 0, models.MaxStock); !ok {
		form.Problems.Add("stock", input.NumberCause(form.Stock), models.MaxStock)
	}
	wasFree := form.Shown.SKU != "" && form.Shown.PriceCents == 0
	form.AskFree = form.Problems == nil && p.PriceCents == 0 && !wasFree && !v.form.Has("free")
	return p
}
