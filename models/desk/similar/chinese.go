package similar

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// regions is the province, the city, the district and the town, without the characters that mark them.
// People leave any of them out, so they count only where they disagree.
type regions [4]string

// regionMarks lists what ends the name of a region, for each level. Japan's are among them.
var regionMarks = [len(regions{})][]string{
	{"省", "自治区", "特别行政区", "県"},
	{"市", "自治州", "地区", "盟"},
	{"新区", "区", "區", "县", "縣", "旗"},
	{"街道", "镇", "鎮", "乡", "鄉"},
}

// provinces are known by name, because people often write them without their mark.
var provinces = setOf(`北京 天津 上海 重庆 河北 山西 辽宁 吉林 黑龙江 江苏 浙江 安徽 福建 江西 山东 河南 湖北 湖南
	广东 海南 四川 贵州 云南 陕西 甘肃 青海 台湾 内蒙古 广西 西藏 宁夏 新疆 香港 澳门`)

// contradict lets a name move between levels, as a city does that lies within another.
func (a *regions) contradict(b *regions) bool {
	for level := range a {
		if a[level] != "" && b[level] != "" && !a.mention(b[level]) && !b.mention(a[level]) {
			return true
		}
	}
	return false
}

func (a *regions) mention(name string) bool { return strings.Contains(strings.Join(a[:], ""), name) }

// cut takes the regions off the start of a text, and returns the rest.
func (a *regions) cut(text string) string {
	text = a.cutProvince(strings.TrimPrefix(text, "中国"))
	for level, marks := range regionMarks {
		for _, mark := range marks {
			for {
				name, rest, found := strings.Cut(text, mark)
				if !found || !isRegionName(name) {
					break
				}
				a[level], text = a[level]+name, rest
			}
		}
	}
	return text
}

func (a *regions) cutProvince(text string) string {
	const character = len("省")
	for size := 2 * character; size <= min(3*character, len(text)) && a[0] == ""; size += character {
		rest := text[size:]
		// Many streets are named after a province, such as 北京路 and 河南中路.
		if !provinces[text[:size]] || strings.ContainsAny(rest[:min(len(rest), 2*character)], roadMarks) {
			continue
		}
		a[0] = text[:size]
		if _, after, found := strings.Cut(rest, "自治区"); found {
			return after
		}
		return strings.TrimPrefix(strings.TrimPrefix(rest, "省"), "市")
	}
	return text
}

// isRegionName turns away what only ends like a region: a housing estate (小区), a campus, a supermarket.
func isRegionName(name string) bool {
	last, _ := utf8.DecodeLastRuneInString(name)
	size := utf8.RuneCountInString(name)
	return size >= 2 && size <= 8 && !strings.ContainsAny(name, roadMarks) && !strings.ContainsRune("小社校园超", last)
}

const roadMarks = "路街道巷"

// numberMarks say what the number before them counts. A longer mark comes before one that it starts with.
var numberMarks = []struct {
	mark  string
	label label
}{
	{"号楼", building}, {"號樓", building}, {"栋", building}, {"棟", building}, {"幢", building}, {"座", building},
	{"单元", entrance}, {"單元", entrance}, {"层", floor}, {"層", floor}, {"楼", floor}, {"樓", floor},
	{"号房", flat}, {"号室", flat}, {"室", flat}, {"房", flat},
	{"号院", unlabelled}, {"号", unlabelled}, {"號", unlabelled}, {"弄", unlabelled}, {"期", unlabelled}, {"组", unlabelled},
	{"丁目", unlabelled}, {"番地", unlabelled}, {"番", unlabelled},
}

func cutNumberMark(text string) (l label, rest string, found bool) {
	for _, m := range numberMarks {
		if rest, found := strings.CutPrefix(text, m.mark); found {
			return m.label, rest, true
		}
	}
	return unlabelled, text, false
}

// readChinese takes in a run of characters, such as "浙江省杭州市文三路" or "号阳光小区".
func (r *addressReader) readChinese(text string, afterNumber bool) {
	if afterNumber {
		last := &r.numbers[len(r.numbers)-1]
		if label, rest, found := cutNumberMark(text); found {
			last.label, text = label, rest
		}
	}
	if len(r.numbers) == 0 && !r.streetKnown {
		text = r.regions.cut(text)
	}
	for text != "" {
		end, isRoad := len(text), false
		if at := strings.IndexAny(text, roadMarks); at > 0 {
			end, isRoad = at+len("路"), true
		}
		r.run = 0
		r.addWord(text[:end])
		// The street is the first road, or else the last word before the numbers.
		if !r.streetKnown && (isRoad || len(r.numbers) == 0) {
			r.street, r.streetKnown = r.run, isRoad
		}
		text = text[end:]
	}
}

var numeralValues = map[rune]int{
	'零': 0, '〇': 0, '一': 1, '二': 2, '两': 2, '三': 3, '四': 4, '五': 5, '六': 6, '七': 7, '八': 8, '九': 9, '十': 10, '百': 100, '千': 1000,
}

// isNumeral is asked about every character of every address, and so avoids the map.
func isNumeral(r rune) bool {
	switch r {
	case '零', '〇', '一', '二', '两', '三', '四', '五', '六', '七', '八', '九', '十', '百', '千':
		return true
	}
	return false
}

// withArabicNumerals turns 三号楼 into 3号楼. Numerals that count nothing stay, as in the street 文三路.
func withArabicNumerals(text string) string {
	var done string
	for {
		start := strings.IndexFunc(text, isNumeral)
		if start < 0 {
			return done + text
		}
		rest := strings.TrimLeftFunc(text[start:], isNumeral)
		numerals := text[start : len(text)-len(rest)]
		if _, _, counts := cutNumberMark(rest); counts || rest == "" {
			numerals = arabic(numerals)
		}
		done, text = done+text[:start]+numerals, rest
	}
}

// arabic reads both ways to write a number: 五百零一, and digit by digit, 五零一.
func arabic(numerals string) string {
	if !strings.ContainsAny(numerals, "十百千") {
		return strings.Map(func(r rune) rune { return '0' + rune(numeralValues[r]) }, numerals)
	}
	total, digit := 0, 0
	for _, r := range numerals {
		if value := numeralValues[r]; value < 10 {
			digit = value
		} else {
			total, digit = total+max(digit, 1)*value, 0
		}
	}
	return strconv.Itoa(total + digit)
}

// withoutChineseTitle leaves the title on a bare surname, for 张先生 is not 张女士.
func withoutChineseTitle(name string) string {
	for _, title := range [...]string{"先生", "女士", "小姐", "老师", "同学", "様"} {
		if rest, found := strings.CutSuffix(name, title); found && length(rest) >= 2 {
			return rest
		}
	}
	return name
}
