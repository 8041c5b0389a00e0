package checkout

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"strings"

	"oneorder/internal/input"
	"oneorder/models"
)

// All three hashes are stored with orders, so what goes into them is part of the stored format.

// digest tells a repeat from an edit under one request ID. It covers the goods and all that was
// typed, but not the total or repeat_of, which change when the shopper answers a question.
func digest(d *models.Draft) string {
	sum := hashFields(d.Lines, d.Name, d.Phone, d.Country, d.Address, d.Postcode, d.Note)
	return hex.EncodeToString(sum[:16])
}

// fingerprint finds look-alikes among one customer's orders: the same goods to the same door,
// however spelt. 64 bits are plenty, since a match only asks.
func fingerprint(d *models.Draft, foldedAddress string) int64 {
	return first64(hashFields(d.Lines, d.NameKey, d.PhoneKey, d.Country, foldedAddress, foldPostcode(d.Postcode)))
}

// addressKey leaves the postcode out, because the desk looks more loosely than the checkout.
func addressKey(country, foldedAddress string) int64 {
	return first64(hashFields(nil, country, foldedAddress))
}

func foldPostcode(postcode string) string {
	return strings.ReplaceAll(strings.ReplaceAll(input.Fold(postcode), " ", ""), "-", "")
}

// hashFields puts each field's length before it, so that no text can move from one field to the next.
func hashFields(lines models.Lines, fields ...string) [sha256.Size]byte {
	text := binary.AppendUvarint(make([]byte, 0, 512), uint64(len(lines)))
	for _, line := range lines {
		text = binary.AppendVarint(appendField(text, line.SKU), int64(line.Quantity))
	}
	for _, field := range fields {
		text = appendField(text, field)
	}
	return sha256.Sum256(text)
}

func appendField(text []byte, field string) []byte {
	return append(binary.AppendUvarint(text, uint64(len(field))), field...)
}

func first64(sum [sha256.Size]byte) int64 { return int64(binary.BigEndian.Uint64(sum[:])) }
