package picture

import (
	"bytes"
	"encoding/binary"
)

// orientation returns how a camera was held, from 1 to 8 as Exif counts. 1 is upright, or unknown.
func orientation(data []byte) int {
	const tag, entrySize = 0x0112, 12
	_, exif, _ := bytes.Cut(data[:min(len(data), 64<<10)], []byte("Exif\x00\x00"))
	if len(exif) < 8 || !bytes.HasPrefix(data, []byte("\xff\xd8")) {
		return 1
	}
	var order binary.ByteOrder = binary.BigEndian
	if exif[0] == 'I' {
		order = binary.LittleEndian
	}
	table := exif[min(uint32(len(exif)-2), order.Uint32(exif[4:])):]
	for n, entry := order.Uint16(table), table[2:]; n > 0 && len(entry) >= entrySize; n, entry = n-1, entry[entrySize:] {
		if value := order.Uint16(entry[8:]); order.Uint16(entry) == tag && value >= 1 && value <= 8 {
			return int(value)
		}
	}
	return 1
}
