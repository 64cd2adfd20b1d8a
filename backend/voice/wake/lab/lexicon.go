package main

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
)

// A lexicon gives words their ARPAbet phones. A vowel ends in 1 if it is stressed, and else in 0.
type lexicon map[string][]string

// readLexicon reads Festival's copy of the CMU dictionary, whose lines are like
//
//	("hermes" nil (((hh er m) 1) ((iy z) 0)))
func readLexicon() (lexicon, error) {
	data, err := os.ReadFile("/usr/share/festival/dicts/cmu/cmudict-0.4.out")
	entry, syllable := regexp.MustCompile(`^\("([a-z]+)"`), regexp.MustCompile(`\(([a-z ]+)\) (\d)`)
	words := lexicon{}
	for line := range strings.Lines(string(data)) {
		word := entry.FindStringSubmatch(line)
		if word == nil || words[word[1]] != nil {
			continue
		}
		for _, s := range syllable.FindAllStringSubmatch(line, -1) {
			for phone := range strings.FieldsSeq(s[1]) {
				if strings.ContainsAny(phone[:1], "aeiou") {
					phone += s[2]
				}
				words[word[1]] = append(words[word[1]], phone)
			}
		}
	}
	return words, err
}

func unstressed(phone string) string { return strings.TrimRight(phone, "01") }

// neighbours returns the words that sound most like word, nearest first. It leaves
// out those that are only one of the ways of saying it.
func (l lexicon) neighbours(word string, ways []string, n int) []string {
	distances := map[string]int{}
	for other, phones := range l {
		same := func(way string) bool { return slices.EqualFunc(l[way], phones, alike) }
		if d := distance(l[word], phones); d <= 7 && !slices.ContainsFunc(ways, same) {
			distances[other] = d
		}
	}
	words := slices.Sorted(maps.Keys(distances))
	slices.SortFunc(words, func(a, b string) int { return distances[a]<<32 + hash(a) - distances[b]<<32 - hash(b) })
	return words[:min(n, len(words))]
}

// distance counts the edits between two pronunciations: 2 each, or 1 between
// phones that accents exchange.
func distance(a, b []string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = 2 * j
	}
	for i, p := range a {
		diagonal := row[0]
		row[0] = 2 * (i + 1)
		for j, q := range b {
			change := 2
			if unstressed(p) == unstressed(q) {
				change = 0
			} else if alike(p, q) {
				change = 1
			}
			diagonal, row[j+1] = row[j+1], min(diagonal+change, row[j]+2, row[j+1]+2)
		}
	}
	return row[len(b)]
}

func alike(p, q string) bool {
	p, q = " "+unstressed(p)+" ", " "+unstressed(q)+" "
	both := func(phones string) bool { return strings.Contains(phones, p) && strings.Contains(phones, q) }
	return p == q || both(" s z ") || both(" iy ih eh ey ax ")
}

// A spelling writes phones so that a synthesiser says them.
type spelling map[string]string

// newSpelling takes pairs such as "iy=i".
func newSpelling(pairs string) spelling {
	s := spelling{}
	for pair := range strings.FieldsSeq(pairs) {
		phone, letters, _ := strings.Cut(pair, "=")
		s[phone] = letters
	}
	return s
}

// spell keeps the phones that s does not name.
func (s spelling) spell(phones []string) string {
	var b strings.Builder
	for _, phone := range phones {
		letters, ok := s[phone]
		if !ok {
			if letters, ok = s[unstressed(phone)]; !ok {
				letters = phone
			}
		}
		b.WriteString(letters)
	}
	return b.String()
}

// How English sounds in other languages' letters, and in eSpeak's phonemes.
const (
	czech = "aa=á ae=e ah=a ao=ó aw=au ax=e ay=aj eh=e er=er ey=ej ih=y iy=í ow=ou oy=oj uh=u uw=ú " +
		"ch=č dh=d hh=h jh=dž ng=n sh=š th=t w=v y=j zh=ž"
	finnish = "aa=aa ae=ä ah=a ao=oo aw=au ax=ö ay=ai eh=e er=öö ey=ei ih=i iy=ii ow=ou oy=oi uh=u uw=uu " +
		"ch=ts dh=d hh=h jh=ts sh=s th=t w=v y=j z=s zh=s"
	romance = "aa=a aa1=à ae=e ae1=è ah=a ah1=à ao=o ao1=ò aw=au ax=e ay=ai eh=e eh1=è er=er er1=èr ey=ei ey1=èi ih=i iy=i " +
		"ow=o oy=oi uh=u uw=u ch=ci dh=d hh= jh=gi ng=n sh=s th=t w=u y=i z=s zh=s"
	espeakPhonemes = "eh1='E eh0=E er1='3: er0=3 ey1='eI ey0=eI iy1='i: iy0=i: ih0=I ax0=@ hh=h"
)
