package similar_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"oneorder/models/desk/similar"
)

type rows map[similar.Likeness][][2]string

func TestNames(t *testing.T) {
	for want, pairs := range (rows{
		similar.Same: {
			{"John Smith", " SMITH,  john"}, {"José Núñez", "Jose Nunez"}, {"Søren Łuk", "Soren Luk"}, {"Ann O’Brien", "Ann OBrien"},
			{"Ann Smith-Jones", "Ann Smith Jones"}, {"Wang Xiaoming", "Xiao Ming Wang"}, {"Mr John Smith", "John Smith"},
			{"张三", "张 三"}, {"张伟先生", "张伟"}, {"张三[7839]", "张三"}, {"Li", "li"}, {"Иван Петров", "петров иван"},
		},
		similar.Similar: {
			{"John A. Carter", "John Carter"}, {"Mary Jane Holt", "Holt Mary"}, {"J. Smith", "John Smith"}, {"Smith", "John Smith"},
			{"Jon Smith", "John Smith"}, {"Jonh Smith", "John Smith"}, {"Katherine Holt", "Catherine Holt"}, {"Jörg Müller", "Jorg Mueller"},
			{"Chris Holt", "Christopher Holt"}, {"Ann Clarke", "Ann Clark"}, {"Oak Tree Ltd", "Oak Tree Limited"},
			{"City Schools Oak Tree", "Oak Tree Nursery 2"},
		},
		similar.Unlike: {
			{"John Smith", "Mary Smith"}, {"John Smith", "John Brown"}, {"Mary Smith", "Mark Smith"}, {"Maria Rossi", "Mario Rossi"},
			{"Paul Holt", "Paula Holt"}, {"Daniel Lee", "Danielle Lee"}, {"Mr Smith", "Mrs Smith"}, {"John A Carter", "John B Carter"},
			{"Juan Carlos García de la Cruz", "Ana García de la Cruz"}, {"Customer 17", "Customer 18"}, {"Customer", "Customer 18"},
			{"Customer A", "Customer B"}, {"Wang Wei", "Yang Wei"}, {"Zhang Wei", "Zhang Weidong"}, {"Li", "Li Wei"},
			{"张伟", "张伟东"}, {"张伟", "张薇"}, {"张", "张 三"}, {"张先生", "张女士"}, {"김민수", "김민지"}, {"Oak Ltd", "Elm Ltd"}, {"?", "!"},
		},
	}) {
		for _, pair := range pairs {
			a, b := similar.NewProfile(pair[0], "GB", "1 High St", ""), similar.NewProfile(pair[1], "GB", "1 High St", "")
			name, _ := compare(t, a, b)
			assert.Equal(t, want, name, pair)
			assertFound(t, want, a, b, pair)
		}
	}
}

// An address may end with "|" and a postcode.
func TestAddresses(t *testing.T) {
	for want, pairs := range (rows{
		similar.Same: {
			{"1 High St", "1 High Street"}, {"12 N Main St", "12 North Main Street"}, {"Hauptstraße 5", "Hauptstr. 5"},
			{"Haupt Strasse 5", "Hauptstr.5"}, {"3 rue de l'Église", "3 Rue de l’Eglise"}, {"8 bd Victor Hugo", "8 boulevard Victor-Hugo"},
			{"Avda. de la Paz, nº 4", "Avenida Paz 4"}, {"ul. Długa 7", "Ulica Dluga 7"}, {"Kerkstraat 2", "Kerkstr 2"},
			{"350 Fifth Avenue", "350 5th Ave"}, {"328 W 69th St", "328 West 69 Street"}, {"1 North Rd", "1 N Road"},
			{"Flat 2, 12 High St|sw1a1aa", "12 High Street\nApt. 2|SW1A 1AA"}, {"12b High St", "12 B High St"},
			{"2/12 High St", "Flat 2, 12 High St"}, {"广西壮族自治区南宁市民族大道1号", "广西南宁市民族大道1号"},
			{"建国路88号3号楼", "建国路８８号 三号楼"}, {"建国路88号十二栋五零一室", "建国路88号12幢501"},
		},
		similar.Similar: {
			{"1 High St", "1 High St, Leeds"}, {"1 High St|LS1 1AA", "1 High St"}, {"12 High St", "Flat 2, 12 High St"},
			{"Rose Cottage, 1 High St", "1 High St"}, {"744 N Monticello", "744 Monticelo Ave, 1st floor"},
			{"9 Green Wood Road", "9 Greenwood Rd"}, {"High St, Leeds", "1 High St, Leeds"}, {"C/ Mayor 5, 2º B", "Calle Mayor 5, 2 B"},
			{"1 High St, Otley|LS21", "1 High St, Leeds|LS21"}, {"Königsweg 1", "Koenigsweg 1"},
			{"1 High St, Otley, Leeds|LS21 1AB", "1 High St, Otley, Leeds|LS21 1BA"},
			{"1 High St, Otley, Leeds|LS21 1AB", "11 High St, Otley, Leeds|LS21 1AB"},
			{"1 High St, Oak Hall, Otley, Leeds|LS21 1AB", "1 High St, Oak Hall, Otley, Leeds|LS9 8ZZ"},
			{"1 High St, Oak Hall, Otley, Leeds|LS21 1AB", "1 Kirk St, Oak Hall, Otley, Leeds|LS21 1AB"},
			{"浙江省杭州市西湖区文三路100号", "杭州市西湖区文三路100号"}, {"浙江省杭州市文三路100号", "杭州市西湖区文三路100号"},
			{"浙江杭州文三路100号", "浙江省 杭州市 西湖区 文三路 100号"}, {"北京市朝阳区建国路88号", "朝阳区建国路88号3号楼"},
			{"金华市义乌市工人路1号", "义乌市工人路1号"},
			{"西湖区阳光小区3-2-501", "杭州市西湖区阳光小区3号楼2单元501室"},
		},
		similar.Unlike: {
			{"1 High Street|AB1 2CD", "1 High Street|ZE9 8XY"}, {"1 High Street|10001", "1 High Street|10002"},
			{"1 High Street, London|N1 1AA", "1 High Street, London|N1 1AB"}, {"1 High Street, Leeds", "1 High Street, York"},
			{"1 High St, Otley, Leeds|LS21 1AB", "1 High St, Otley, Leeds|LS9 8ZZ"},
			{"1 High St, Otley, West Yorkshire", "1 High St, Leeds, West Yorkshire"}, {"1 High St|LS1", "2 High St|LS1"},
			{"1 High St, Otley, Leeds|LS21", "1 Park Rd, Otley, Leeds|LS21"}, {"1 High Street", "1 High Road"}, {"1 N Main St", "1 S Main St"},
			{"1 North Street, Leeds", "1 High Street, Leeds"}, {"Leeds", "1 High St, Leeds"}, {"10 W 51st St", "10 W 52nd St"},
			{"Flat 1, 23 High St, Otley, Leeds|LS21", "Flat 2, 23 High St, Otley, Leeds|LS21"}, {"Flat A, 23 High St", "Flat B, 23 High St"},
			{"1/23 High St, Otley, Leeds|LS21", "2/23 High St, Otley, Leeds|LS21"}, {"12a High St", "12b High St"},
			{"Flat 1, 23 High St", "Flat 23, 1 High St"}, {"2 High St", "Flat 2, 12 High St"}, {"Avenue B 1", "Avenue C 1"},
			{"杭州市中山路1号", "宁波市中山路1号"}, {"中山路1号", "中山北路1号"}, {"北京路1号", "上海路1号"}, {"文三路1号", "文二路1号"},
			{"阳光小区3号楼2单元", "阳光小区2号楼3单元"}, {"阳光小区3-2-501", "阳光小区2-3-501"}, {"阳光小区1-101", "阳光小区11-01"},
			{"阳光小区A座501", "阳光小区B座501"}, {"杭州市阳光小区1号", "杭州市月亮小区1号"}, {"?", "!"},
		},
	}) {
		for _, pair := range pairs {
			profile := func(text string) similar.Profile {
				address, postcode, _ := strings.Cut(text, "|")
				return similar.NewProfile("John Smith", "GB", address, postcode)
			}
			a, b := profile(pair[0]), profile(pair[1])
			_, address := compare(t, a, b)
			assert.Equal(t, want, address, pair)
			assertFound(t, want, a, b, pair)
		}
	}
}

func TestAnotherCountryOrANeighbourHasAnotherAddress(t *testing.T) {
	home := similar.NewProfile("John Smith", "GB", "1 High St, Otley, Leeds", "LS21")
	_, abroad := compare(t, home, similar.NewProfile("John Smith", "IE", "1 High St, Otley, Leeds", "LS21"))
	_, nextDoor := compare(t, home, similar.NewProfile("Mary Holt", "GB", "3 High St, Otley, Leeds", "LS21"))
	assert.Equal(t, similar.Unlike, abroad)
	assert.Equal(t, similar.Unlike, nextDoor)
}

func FuzzCompare(f *testing.F) {
	f.Add("Mr 张 三 3rd", "浙江省杭州市文三路十二号B座", "J. O'Brien", "Flat 2b, 1st N St")
	f.Fuzz(func(t *testing.T, nameA, addressA, nameB, addressB string) {
		a, b := similar.NewProfile(nameA, "CN", addressA, ""), similar.NewProfile(nameB, "CN", addressB, "")
		similar.Compare(&a, &b)
		a.Keys()
		assert.True(t, a.Signature().NameMayMatch(a.Signature()) && a.Signature().AddressMayMatch(a.Signature()))
	})
}

// compare also checks that the order does not matter.
func compare(t *testing.T, a, b similar.Profile) (name, address similar.Likeness) {
	name, address = similar.Compare(&a, &b)
	backName, backAddress := similar.Compare(&b, &a)
	assert.True(t, name == backName && address == backAddress, "%v and %v", a, b)
	return name, address
}

// assertFound checks that the keys and the signatures lead to a pair that is alike.
func assertFound(t *testing.T, likeness similar.Likeness, a, b similar.Profile, pair [2]string) {
	if likeness == similar.Unlike {
		return
	}
	x, y := a.Keys(), b.Keys()
	assert.True(t, x.Door == y.Door || x.NameStreet == y.NameStreet || x.NameNumbers == y.NameNumbers, "no key for %q", pair)
	assert.True(t, a.Signature().NameMayMatch(b.Signature()) && a.Signature().AddressMayMatch(b.Signature()), "dismissed: %q", pair)
}
