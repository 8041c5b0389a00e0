package models

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"

	"oneorder/internal/input"
)

// The hashes and keys here are stored with orders, so what goes into them is part of the stored format.

// SetDigest fills in the digest, which tells a repeat from an edit under one request ID. It covers the
// goods, all that was typed and the choice of a card, but not the total or repeat_of, which change when
// the shopper answers a question.
func (d *Draft) SetDigest() {
	fields := []string{d.Name, d.Phone, d.Country, d.Address, d.Postcode, d.Note, "card"}
	if !d.ByCard {
		fields = fields[:len(fields)-1]
	}
	sum := HashFields(d.Lines, fields...)
	d.Digest = hex.EncodeToString(sum[:16])
}

// SetKeys fills in the phone key, which is what input.Phone returned, and the fingerprint.
//
// The fingerprint finds look-alikes among one customer's orders: the same goods to the same door,
// however spelt. A match only asks, so it compares loosely, and 64 bits are plenty.
func (d *Draft) SetKeys(phoneKey string) {
	name, address := input.Fold(d.Name), input.Fold(d.Address)
	d.PhoneKey = phoneKey
	d.Fingerprint = first64(HashFields(d.Lines,
		input.LooseText(name), input.LoosePhone(phoneKey), d.Country, input.LooseText(address), input.LoosePostcode(d.Postcode)))
}

// HashFields puts each field's length before it, so that no text can move from one field to the next.
func HashFields(lines Lines, fields ...string) [sha256.Size]byte {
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
