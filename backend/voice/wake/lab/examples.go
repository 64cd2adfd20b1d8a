package main

import (
	"log"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"hermes/backend/voice/wake/internal/head"
	"hermes/backend/voice/wake/internal/studio"
)

// recipe is part of the key of cached examples. Raise it when package studio or this file changes.
const recipe = 3

func (l *lab) script(p phrase, s split) (script, error) {
	sentences, err := l.readSentences(s)
	sc := script{phrase: p, sentences: sentences}
	words := coined()
	maps.Copy(words, l.lexicon)
	sc.alike = words.neighbours(p.ways[0], p.ways, 600)
	for _, sentence := range sentences {
		// "Say Hermes" and "a Hermes" are too close to the phrase to be told from it.
		if word := opening(sentence, 4)[len(opening(sentence, 3))+1:]; len(words[word]) > 2 && !slices.Contains(words[word], "ey1") {
			sc.words = append(sc.words, word)
		}
	}
	return sc, err
}

// times returns a voice's share of n lines, which depend only on the job's name.
func (s *script) times(v voice, job string, n int, next func(i int) line) []line {
	s.rng = seeded(v.String() + job)
	lines := make([]line, int(v.weight*float64(n)))
	for i := range lines {
		lines[i] = next(i)
	}
	return lines
}

// wakes returns takes of the phrase, said in usual ways and in rare ones. Every
// other one runs on into a request.
func (l *lab) wakes(s *script, v voice, n int) (usual, rare []studio.Take, err error) {
	lines := s.times(v, "wakes", n, func(int) line { return s.wake() })
	var longer []line
	for i := 1; i < len(lines); i += 2 {
		longer = append(longer, s.runOn(lines[i]))
	}
	sounds, err := l.speak(v, slices.Concat(lines, longer))
	if err != nil {
		return nil, nil, err
	}
	for i, sound := range sounds[:len(lines)] {
		take := studio.Take{Sound: sound, Earliest: len(sound), Latest: len(sound)}
		if i%2 == 1 { // the last word is shorter when more follow
			whole := sounds[len(lines)+i/2]
			end := min(len(sound)*9/10, len(whole))
			take = studio.Take{Sound: whole[:end], After: whole[end:], Earliest: end * 8 / 10, Latest: end}
		}
		if slices.ContainsFunc(s.rare, func(way string) bool { return strings.Contains(lines[i].Text, way) }) {
			rare = append(rare, take)
		} else {
			usual = append(usual, take)
		}
	}
	return usual, rare, nil
}

// misses returns takes of near misses, of which a third run on.
func (l *lab) misses(s *script, v voice, job string, n int, next func(int) line) ([]studio.Take, error) {
	sounds, err := l.speak(v, s.times(v, job, n, func(i int) line {
		if s.rng.IntN(3) == 0 {
			return s.runOn(next(i))
		}
		return next(i)
	}))
	takes := make([]studio.Take, len(sounds))
	for i, sound := range sounds {
		end := min(len(sound), studio.Seconds(1.1))
		takes[i] = studio.Take{Sound: sound[:end], After: sound[end:]}
	}
	return takes, err
}

// examples returns all that the head learns from.
func (l *lab) examples(p phrase) ([]head.Example, error) {
	s, err := l.script(p, train)
	if err != nil {
		return nil, err
	}
	sounds, err := l.backgrounds(train)
	if err != nil {
		return nil, err
	}
	synthetic, err := gather(voices(train), func(v voice) ([]head.Example, error) {
		return cached(l, "examples", []any{recipe, p, v.String(), v.weight}, func() ([]head.Example, error) { return l.recordVoice(s, v, sounds) })
	})
	if err != nil {
		return nil, err
	}
	recorded, err := gather(recordings(train), func(r recording) ([]head.Example, error) {
		return cached(l, "examples", []any{recipe, r}, func() ([]head.Example, error) { return l.recordPeople(r, sounds) })
	})
	return append(synthetic, recorded...), err
}

func (l *lab) newStudio(job string, variety float64, sounds backgrounds) (*studio.Studio, *rand.Rand) {
	log.Println("recording", job)
	rng := seeded(job)
	st := studio.New(l.network, rng, variety)
	st.Backgrounds = [][]float32{sounds.talk, sounds.babble, sounds.music}
	return st, rng
}

func (l *lab) recordVoice(s script, v voice, sounds backgrounds) ([]head.Example, error) {
	st, rng := l.newStudio(v.String(), 1, sounds)
	wakes, _, err := l.wakes(&s, v, 160)
	if err != nil {
		return nil, err
	}
	listed, err := l.misses(&s, v, "listed", 300, s.miss)
	if err != nil {
		return nil, err
	}
	invented, err := l.misses(&s, v, "invented", 500, func(int) line { return s.invented() })
	if err != nil {
		return nil, err
	}
	sentences, err := l.speak(v, s.times(v, "sentences", 400, func(int) line { return s.sentence() }))
	if err != nil {
		return nil, err
	}

	// Other speech comes as often around the phrase as around a miss, or it would be a clue.
	other := func(like []float32) []float32 {
		sound := pick(rng, sentences)
		if rng.IntN(2) == 0 {
			sound = studio.Excerpt(rng, [][]float32{sounds.talk}, studio.Seconds(2))
		}
		pause := make([]float32, studio.Seconds(studio.Between(rng, 0.02, 0.4)))
		sound = slices.Concat(pause, sound, pause)
		studio.Amplify(sound, studio.Power(like)/(studio.Power(sound)+1)*studio.Decibels(studio.Between(rng, -10, 0)))
		return sound
	}
	var examples []head.Example
	for _, t := range slices.Concat(slices.Repeat(wakes, 14), slices.Repeat(listed, 2), slices.Repeat(invented, 2)) {
		if rng.IntN(3) == 0 {
			t.Before = other(t.Sound)
		}
		if rng.IntN(3) == 0 && len(t.After) == 0 {
			t.After = other(t.Sound)
		}
		examples = append(examples, st.Record(t))
	}
	for _, sound := range sentences {
		examples = append(examples, st.Record(studio.Take{Sound: sound}))
	}
	return examples, nil
}

func (l *lab) recordPeople(r recording, sounds backgrounds) ([]head.Example, error) {
	st, _ := l.newStudio(r.pkg, 0.7, sounds)
	sound, err := l.play(r)
	var examples []head.Example
	for piece := range slices.Chunk(sound, studio.Seconds(12)) {
		examples = append(examples, st.Record(studio.Take{Sound: piece}))
	}
	return examples, err
}
