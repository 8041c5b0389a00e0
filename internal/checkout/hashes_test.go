package checkout

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/clock"
	"oneorder/models"
)

// drafted returns a checked draft of an ordinary order with one field changed.
func drafted(t *testing.T, field, value string) *models.Draft {
	return draftedIn(t, "CN", field, value)
}

func draftedIn(t *testing.T, country, field, value string) *models.Draft {
	fields := map[string]string{"lines": "a:1:100", "name": "Sample", "phone": "+8613800138000", "address": "Door"}
	fields[field] = value
	lines, _ := models.ParseLines(fields["lines"])
	a := newAttempt(&Checkout{Clock: new(clock.Wall)}, Submission{
		Lines: lines, Name: fields["name"], Phone: fields["phone"], Country: country,
		Address: fields["address"], Postcode: fields["postcode"], Note: fields["note"],
	})
	refusal, ok := a.check()
	require.True(t, ok, refusal.Problems)
	return &a.draft
}

func TestTheSameFingerprint(t *testing.T) {
	for _, row := range [][3]string{
		{"lines", "a:1:1|b:1:1", "b:1:1|a:1:1"}, {"lines", "a:2:1", "a:1:1|a:1:1"}, {"lines", "a:1:100", "a:1:200"},
		{"name", "John Smith", " john  SMITH "}, {"name", "John Smith", "John\u00a0Smith"}, {"name", "John Smith", "Jo\u200bhn Smith"},
		{"name", "Jos\u00e9", "Jose\u0301"}, {"name", "O'Brien", "O’Brien"}, {"name", "O'Brien", "O´Brien"}, {"name", "Strauß", "STRAUSS"},
		{"name", "古丽米热·艾比布力", "古丽米热・艾比布力"}, {"name", "古丽米热·艾比布力", "古丽米热•艾比布力"}, {"name", "张三", "张 三"},
		{"address", "1-101", "1－101"}, {"address", "1-101", "1 — 101"}, {"address", "1-101", "１ー１０１"},
		{"address", "建国路88号", "建国路 ８８ 号"}, {"address", "Flat 1\n23 High St", "Flat 1\r\n23 High St"},
		{"address", "Flat 1\n23 High St", "Flat 1, 23 High St."}, {"address", "北京市\n朝阳区", "北京市，朝阳区"},
		{"postcode", "SW1A 1AA", "sw1a1aa"}, {"postcode", "100 000", "１０００００"},
		{"phone", "13800138000", "+86 138-0013-8000"}, {"note", "", "ring twice"},
		{"postcode", "94103", "94103-1234"}, {"postcode", "94103", "941031234"}, {"postcode", "94103 1234", "94103–5678"},
		{"name", "José", "Jose"}, {"name", "Nguyễn Văn Đức", "Nguyen Van Duc"}, {"name", "Søren Łoś", "Soren Los"},
		{"name", "İpek Yıldız", "Ipek Yildiz"}, {"name", "Νίκος", "ΝΙΚΟΣ"}, {"name", "Пётр", "Петр"}, {"name", "Li\ufffc", "Li"},
		{"address", "Flat #2", "Flat 2"}, {"address", "Block 12 ＃3", "Block 12, 3"}, {"address", "Rue de l’Église", "rue de l'Eglise"},
	} {
		assert.Equal(t, drafted(t, row[0], row[1]).Fingerprint, drafted(t, row[0], row[2]).Fingerprint, row)
	}
}

func TestTheSameFingerprintHoweverAPhoneIsDialled(t *testing.T) {
	for _, row := range [][3]string{
		{"DE", "+49 171 2345678", "49 171 2345678"}, {"DE", "0171 2345678", "49 (0)171 2345678"}, {"DE", "0491 123456", "49 491 123456"},
		{"AR", "+54 9 11 2345 1111", "11 2345 1111"}, {"AR", "011 15-2345-1111", "+54 11 2345 1111"},
		{"MX", "+52 1 55 1234 5678", "55 1234 5678"},
	} {
		assert.Equal(t, draftedIn(t, row[0], "phone", row[1]).Fingerprint, draftedIn(t, row[0], "phone", row[2]).Fingerprint, row)
	}
}

func TestDifferentFingerprints(t *testing.T) {
	for _, row := range [][3]string{
		{"lines", "a:1:1|b:2:1", "a:2:1|b:1:1"}, {"address", "1-101", "11-01"}, {"address", "Flat 1, 23 High St", "Flat 12, 3 High St"},
		{"name", "张三", "李四"}, {"phone", "13800138000-7804", "13800138000-7805"}, {"phone", "+1 380 013 8000", "13800138000"},
		{"address", "Flat 1a", "Flat 2B"}, {"address", "High St", "High Street"}, {"postcode", "02134", "2134"},
		{"postcode", "94103-1234", "94104-1234"}, {"postcode", "100-0001", "100-0002"}, {"postcode", "01310-100", "01310-200"},
		{"address", "Block 12 #3", "Block 123"}, {"phone", "+91 98123 45678", "+91 88123 45678"},
		{"name", "かとう", "がとう"}, {"name", "ハン", "パン"}, {"name", "ปิติ", "ปีติ"}, {"name", "कुमार", "कमार"},
		{"name", "김민수", "김미수"}, {"name", "Андрей", "Андреи"},
	} {
		assert.NotEqual(t, drafted(t, row[0], row[1]).Fingerprint, drafted(t, row[0], row[2]).Fingerprint, row)
	}
	assert.Equal(t, hashCode("Flat 1a"), hashCode("Flat 2B"), "the textbook hash cannot tell them apart")
}

func TestTheDigestIsOfWhatWasTyped(t *testing.T) {
	plain := drafted(t, "note", "").Digest
	assert.Equal(t, plain, drafted(t, "name", " Sample\r\n").Digest)
	assert.Equal(t, plain, drafted(t, "lines", "a:1:999").Digest)
	assert.NotEqual(t, plain, drafted(t, "name", "sample").Digest)
	assert.NotEqual(t, drafted(t, "postcode", "x").Digest, drafted(t, "note", "x").Digest)
}

// Forms and carts that format 3 handed out hold IDs that were derived in this way.
func TestADerivedIDIsWhatItAlwaysWas(t *testing.T) {
	assert.Equal(t, "M226AXA47LZHWZEMG2EZ64JU3N", derivedID("cart", "next"))
}

func FuzzFingerprint(f *testing.F) {
	f.Add("John Smith", "Flat 1, 23 High St", "a:1:1|b:2:1")
	f.Fuzz(func(t *testing.T, name, address, linesText string) {
		lines, _ := models.ParseLines(linesText)
		typed := Submission{Lines: lines, Name: name, Phone: "13800138000", Country: "CN", Address: address}
		one := newAttempt(&Checkout{Clock: new(clock.Wall)}, typed)
		if _, ok := one.check(); !ok {
			return
		}
		typed.Lines, typed.Name, typed.Note = slices.Concat(lines[1:], lines[:1]), "\u3000"+name+"\u200b", "another"
		other := newAttempt(&Checkout{Clock: new(clock.Wall)}, typed)
		_, ok := other.check()
		require.True(t, ok)
		assert.Equal(t, one.draft.Fingerprint, other.draft.Fingerprint)
		assert.NotEqual(t, one.draft.Digest, other.draft.Digest)
	})
}
