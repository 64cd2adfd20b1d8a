package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A phrase is what a head learns to hear.
type phrase struct {
	name   string
	first  string   // all but its last word
	ways   []string // of saying the last word, each as often as it should come
	rare   []string // those of the ways that are measured apart, and not learned
	misses []string // what sounds like it and must not wake
}

// coined are pronunciations that no dictionary has.
func coined() lexicon {
	return lexicon{
		"hermeez": {"hh", "er0", "m", "iy1", "z"},
		"hermeas": {"hh", "er1", "m", "iy1", "s"},
		"hermez":  {"hh", "er1", "m", "eh0", "z"},
		"hairmes": {"hh", "eh1", "r", "m", "eh0", "s"},
		"airmez":  {"eh0", "r", "m", "eh1", "z"},
		"ermeez":  {"er1", "m", "iy0", "z"},
	}
}

func heyHermes() phrase {
	return phrase{
		name: "hermes", first: "hey",
		ways: append(slices.Repeat([]string{"hermes"}, 9), "hermeez", "hermeez", "hermeas", "hermez", "hairmes", "airmez", "ermeez"),
		// Learning these French ways too made the head worse at all the others.
		rare: []string{"hermez", "hairmes", "airmez"},
		misses: strings.Split("hey burmese,hey herman,hey hermit,hey hermione,hey herbie,hey herbert,hey harry,hey henry,hey harvey,"+
			"hey homer,hey hershey,hey ernie,hey bernice,hey kermit,hey thermos,hey jeremy,hey james,hey thomas,hey marie,hey denise,"+
			"hey curtis,hey hercules,hey heroes,hey harmony,hey her knees,hey her keys,hey her name is,hey hurry,hey hurry please,"+
			"hey hear me,hey help me,hey there,hey you,hey mister,hey siri,hey google,hey jarvis,hey her,hey,hermes,"+
			"ask hermes,the god hermes,about hermes,they heard me,they hurt me,pay her fees,say her name,her memories,"+
			"attorneys,the armies,hey enemies,hey nurses,hey germany,hey mercy,hey permits,air mail", ","),
	}
}

// standIn is a phrase that a person says in the tune split.
func standIn() phrase {
	return phrase{
		name: "stand-in", first: "the pound", ways: []string{"key"},
		misses: strings.Split("the pound,pound,key,the key,the star key,the town key,the sound key,the pound sign,the pound cake,"+
			"the county,the bounty,the pound is,the pond,the punk,the monkey,the pinky,the found tea,the power key,the round piece", ","),
	}
}

// A script hands out things to say.
type script struct {
	phrase
	rng       *rand.Rand
	sentences []string
	alike     []string // words that sound like the last of the phrase
	words     []string // any
}

func (s *script) say(text string) line {
	return line{Text: text, Speed: 0.8 + 0.5*s.rng.Float64(), Pitch: s.rng.Float64(), Seed: s.rng.IntN(1 << 30)}
}

// called punctuates words in one of the ways that they may be called out.
func (s *script) called(words string) line {
	if s.rng.IntN(5) == 0 {
		words = strings.Replace(words, "hey ", "hey, ", 1)
	}
	return s.say(words + pick(s.rng, []string{".", ".", "?", "!", ","}))
}

func (s *script) wake() line { return s.called(s.first + " " + pick(s.rng, s.ways)) }

// miss returns the listed near misses in turn.
func (s *script) miss(i int) line { return s.called(s.misses[i%len(s.misses)]) }

// invented returns a near miss from the dictionary.
func (s *script) invented() line {
	alike := s.alike[int(float64(len(s.alike))*s.rng.Float64()*s.rng.Float64())]
	switch s.rng.IntN(10) {
	case 0:
		return s.called(s.first + " " + pick(s.rng, s.words))
	case 1:
		return s.called(pick(s.rng, s.words) + " " + alike)
	case 2:
		return s.called(pick(s.rng, s.words) + " " + pick(s.rng, s.ways))
	case 3:
		return s.called(s.first + " " + opening(s.sentence().Text, 2))
	}
	return s.called(s.first + " " + alike)
}

func (s *script) sentence() line { return s.say(pick(s.rng, s.sentences) + ".") }

// runOn returns l with more words after it, and no pause.
func (s *script) runOn(l line) line {
	more := pick(s.rng, []string{"what time is it", "open my mail", "can you help", "set a timer", "tell me more", "how are you", "is it done"})
	if s.rng.IntN(3) > 0 {
		more = opening(pick(s.rng, s.sentences), 4)
	}
	l.Text = fmt.Sprintf("%s %s.", l.Text[:len(l.Text)-1], more)
	return l
}

func opening(sentence string, words int) string {
	return strings.TrimRight(strings.Join(strings.Fields(sentence)[:words], " "), ",")
}

func pick[T any](rng *rand.Rand, from []T) T { return from[rng.IntN(len(from))] }

// readSentences returns a split's share of the plain sentences in the fortune files.
func (l *lab) readSentences(s split) ([]string, error) {
	var sentences []string
	end, plain := regexp.MustCompile(`[.?!%;:"]`), regexp.MustCompile(`^([a-z']+,? ){5,24}[a-z]+$`)
	for name := range strings.FieldsSeq("computers cookie education food humorists law love men-women people politics science songs-poems wisdom work") {
		data, err := os.ReadFile(filepath.Join(l.dir, "packages/fortunes/usr/share/games/fortunes", name))
		if err != nil {
			return nil, err
		}
		for _, text := range end.Split(strings.ToLower(string(data)), -1) {
			text = strings.Join(strings.Fields(text), " ")
			if plain.MatchString(text) && splitOf(text) == s && !strings.Contains(text, "hermes") {
				sentences = append(sentences, text)
			}
		}
	}
	return sentences, nil
}
