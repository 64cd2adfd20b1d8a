package document

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// A numberFormat is what a cell's number means. Dates are stored as counts of
// days, and only the cell's style tells them from other numbers.
type numberFormat int

const (
	plainNumber numberFormat = iota
	percentage
	date
	duration
)

type styleSheet struct {
	Custom []struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	} `xml:"numFmts>numFmt"`
	Styles []struct {
		Format int `xml:"numFmtId,attr"`
	} `xml:"cellXfs>xf"`
}

func (s styleSheet) formats() []numberFormat {
	custom := map[int]numberFormat{}
	for _, c := range s.Custom {
		custom[c.ID] = parseFormat(c.Code)
	}
	formats := make([]numberFormat, len(s.Styles))
	for i, style := range s.Styles {
		var ok bool
		if formats[i], ok = custom[style.Format]; !ok {
			formats[i] = builtinFormat(style.Format)
		}
	}
	return formats
}

func builtinFormat(id int) numberFormat {
	switch {
	case id == 9 || id == 10:
		return percentage
	case id == 46:
		return duration
	case 14 <= id && id <= 22, 27 <= id && id <= 36, id == 45, id == 47, 50 <= id && id <= 58:
		return date
	}
	return plainNumber
}

// parseFormat classifies a code such as dd/mm/yy by its first telling letter
// outside quotes, brackets and escapes.
func parseFormat(code string) numberFormat {
	for code = strings.ToLower(code); code != ""; {
		first, rest := code[0], code[1:]
		switch first {
		case '"':
			_, rest, _ = strings.Cut(rest, `"`)
		case '[':
			var inside string
			if inside, rest, _ = strings.Cut(rest, "]"); strings.Trim(inside, "hms") == "" {
				return duration
			}
		case '\\', '_', '*':
			rest = rest[min(1, len(rest)):]
		case 'y', 'm', 'd', 'h', 's':
			return date
		case '%':
			return percentage
		}
		code = rest
	}
	return plainNumber
}

// write spells dates the ISO way, which no reader can take for another day.
func (f numberFormat) write(n float64, from1904 bool) string {
	const day, lastDay = 24 * 60 * 60, 2_958_465                                    // 9999-12-31
	digits := func(n float64) string { return strconv.FormatFloat(n, 'g', 15, 64) } // as many as Excel shows
	switch {
	case f == percentage:
		return digits(n*100) + "%"
	case f == plainNumber || n < 0 || n > lastDay:
		return digits(n)
	}
	seconds := int64(math.Round(n * day))
	if f == duration || n < 1 {
		return fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
	}
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if n < 61 { // Excel counts a 29 February 1900
		seconds += day
	}
	return strings.TrimSuffix(time.Unix(epoch.Unix()+seconds, 0).UTC().Format(time.DateTime), " 00:00:00")
}
