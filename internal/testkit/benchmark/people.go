package main

import (
	"fmt"
	"math/rand/v2"
	"time"

	"oneorder/models"
)

// people hands out made-up shoppers, each with a phone and an address of their own.
type people struct {
	count  int
	stored []models.ShopperID // some of those among the million
}

func (p *people) next() models.Delivery {
	p.count++
	return person(p.count)
}

// guest is made now, as if its token had been asked for just before its order.
func (p *people) guest() models.ShopperID {
	return models.NewShopperID(time.Now())
}

// returning sorts next to a random stored guest, so its order lands on a random page of each index.
func (p *people) returning() models.ShopperID {
	return p.stored[rand.IntN(len(p.stored))][:12] + p.guest()[12:]
}

// person is in China, Britain or the United States, and spells the phone number in one of five ways.
func person(n int) models.Delivery {
	pick := func(words ...string) string { return words[rand.IntN(len(words))] }
	scattered := fmt.Sprintf("%08d", n*7_654_321%100_000_000) // still one for each n
	western := pick("Ada", "Ben", "Chloé", "Dev", "Eli", "Fay", "Gus", "Hana") + " " + pick("Ash", "Birch", "Cedar", "Elm", "Hazel", "O'Oak") + pick("", "ley", "wood", "ton")
	chinese := models.Delivery{
		Name: pick("赵", "钱", "孙", "李", "周", "吴") + pick("甲", "乙", "丙", "丁") + pick("", "一", "二", "三"), Country: "CN",
		Address: fmt.Sprintf("%s示例路%d号%d单元%d室", pick("北京市朝阳区", "上海市徐汇区", "成都市武侯区"), n/100, n%100/10, n%10),
	}
	switch n % 5 {
	case 0:
		chinese.Phone = "138" + scattered
	case 1:
		chinese.Phone = "139 " + scattered[:4] + " " + scattered[4:]
	case 2:
		chinese.Phone = "+86 150-" + scattered[:4] + "-" + scattered[4:]
	case 3:
		return models.Delivery{Name: western, Country: "GB", Phone: "077" + scattered[:2] + " " + scattered[2:], Address: fmt.Sprintf("Flat %d, %d Example Street, Leeds", n%50, n/50)}
	default:
		return models.Delivery{Name: western, Country: "US", Phone: "(41" + scattered[:1] + ") " + scattered[1:4] + "-" + scattered[4:], Address: fmt.Sprintf("%d Example Avenue, Springfield", n)}
	}
	return chinese
}
