package models

// samples is the catalogue of a new shop. Each has a picture in static/products and a text in the locales.
func samples() []Product {
	products := []Product{
		{SKU: "mug", Name: "Speckled mug", NameZh: "芝麻釉马克杯", PriceCents: 1800, Stock: 400},
		{SKU: "teapot", Name: "Round teapot", NameZh: "圆腹茶壶", PriceCents: 4200, Stock: 200},
		{SKU: "lamp", Name: "Mushroom lamp", NameZh: "蘑菇台灯", PriceCents: 6800, Stock: 120},
		{SKU: "notebook", Name: "Cloth notebook", NameZh: "布面笔记本", PriceCents: 1200, Stock: 500},
		{SKU: "plant", Name: "Rubber plant", NameZh: "橡皮树盆栽", PriceCents: 2600, Stock: 150},
		{SKU: "kettle", Name: "Pouring kettle", NameZh: "细口手冲壶", PriceCents: 5400, Stock: 150},
		{SKU: "clock", Name: "Bedside clock", NameZh: "床头闹钟", PriceCents: 3200, Stock: 200},
		{SKU: "tote", Name: "Canvas tote", NameZh: "帆布托特包", PriceCents: 2200, Stock: 300},
		{SKU: "candle", Name: "Cedar candle", NameZh: "雪松香薰蜡烛", PriceCents: 1650, Stock: 300},
		{SKU: "bowl", Name: "Noodle bowl", NameZh: "青花面碗", PriceCents: 2400, Stock: 250},
		{SKU: "umbrella", Name: "Walking umbrella", NameZh: "长柄雨伞", PriceCents: 3600, Stock: 180},
		{SKU: "radio", Name: "Kitchen radio", NameZh: "复古收音机", PriceCents: 8900, Stock: 5},
	}
	for i := range products {
		products[i].Position = i + 1
	}
	return products
}
