// Package madeup makes up shoppers for benchmarks. Their names and streets are as common as real ones,
// so the desk has many to compare, but each has a phone and a door of their own, so it suspects none.
package madeup

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"oneorder/models"
)

// No two streets or towns here are so alike that the desk would take one for a slip of the other.
var (
	givenNames = strings.Fields(`James Olivia John Mary David Emma Michael Sarah Robert Chloé William Aisha Thomas Sofía Daniel Grace
		Joseph Hannah Mohammed Priya Samuel Zoë Henry Laura Oscar Nina Peter Ruth Luis Ivy`)
	surnames = strings.Fields(`Smith Jones Williams Brown Taylor García Johnson Davies Miller Wilson Patel Martínez Evans Anderson
		Walker Nguyen O'Brien Wright Khan Hughes Clark Lewis Murphy Hall Birch Carter Holt Müller Kowalski Reid Cohen Okafor
		Rossi Kim Fraser Bell Shaw Singh Price Smith-Jones`)
	streets = strings.Fields(`High Main Church Station Victoria Green Manor Queen Oak Maple Cedar Washington Lake Mill School Bridge
		Chapel Albert Orchard Willow Sunset Jefferson River Spring Forest Meadow Castle Market Union Franklin`)
	streetKinds = strings.Fields("Street Road Avenue Lane")
	towns       = strings.Fields(`Springfield Leeds Bristol Richmond Oxford Salem Dover Newport Lincoln Bath Chester Durham Madison
		Clinton Windsor Plymouth Georgetown Fairview Ashland Cambridge Preston Reading Derby Exeter Hudson`)

	chineseSurnames = strings.Split("王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许韩冯邓曹", "")
	chineseGiven    = strings.Split("伟芳娜敏静丽强磊军洋勇艳杰娟涛明超秀霞平刚华文玉兰红建国志海燕宇欣雨浩婷晨", "")
	districts       = strings.Fields(`北京市朝阳区 北京市海淀区 上海市徐汇区 上海市浦东新区 四川省成都市武侯区 浙江省杭州市西湖区
		广东省深圳市南山区 广东省广州市天河区 江苏省南京市鼓楼区 湖北省武汉市洪山区`)
	roads = strings.Fields("人民 中山 解放 建设 和平 文化 新华 胜利 朝阳 幸福 光明 青年 长江 黄河 迎宾 学府 滨江 复兴 友谊 公园")
)

// Person returns the same person for the same n, and the key of their phone. They live in China, Britain
// or the United States, and spell the phone number in one of five ways.
func Person(n int) (d models.Delivery, phoneKey string) {
	random := rand.New(rand.NewPCG(uint64(n), 0))
	common := func(words []string) string { // the first words are the most common
		return words[int(float64(len(words))*random.Float64()*random.Float64())]
	}
	// Multiplying by a prime scatters the numbers, and still leaves one for each n.
	phone, door := fmt.Sprintf("%08d", n*7_654_337%100_000_000), choices(n/5*1_000_003)

	if n%5 < 3 {
		d = models.Delivery{Name: common(chineseSurnames) + common(chineseGiven), Country: "CN"}
		if random.IntN(3) > 0 {
			d.Name += common(chineseGiven)
		}
		d.Address = fmt.Sprintf("%s%s路%d号%d号楼%d单元%d0%d室",
			door.word(districts), door.word(roads), door.number(300), door.number(20), 1+n%5, door.number(18), door.number(4))
	} else {
		d.Name = common(givenNames) + " " + common(surnames)
		d.Address = fmt.Sprintf("%s %s, %s", door.word(streets), door.word(streetKinds), door.word(towns))
	}
	switch n % 5 {
	case 0:
		d.Phone, phoneKey = "138"+phone, "+86138"
	case 1:
		d.Phone, phoneKey = "139 "+phone[:4]+" "+phone[4:], "+86139"
	case 2:
		d.Phone, phoneKey = "+86 150-"+phone[:4]+"-"+phone[4:], "+86150"
	case 3:
		d.Country, d.Phone, phoneKey = "GB", "077"+phone[:2]+" "+phone[2:], "+4477"
		d.Address = fmt.Sprintf("Flat %d, %d %s", door.number(30), door.number(200), d.Address)
	default:
		d.Country, d.Phone, phoneKey = "US", "(41"+phone[:1]+") "+phone[1:4]+"-"+phone[4:], "+141"
		d.Address = fmt.Sprint(door.number(6000), " ", d.Address)
	}
	return d, phoneKey + phone + ";"
}

// choices is a number that is spent one digit at a time, each in the base that its choice needs.
type choices int

func (c *choices) number(most int) int {
	chosen := int(*c) % most
	*c /= choices(most)
	return 1 + chosen
}

func (c *choices) word(words []string) string { return words[c.number(len(words))-1] }
