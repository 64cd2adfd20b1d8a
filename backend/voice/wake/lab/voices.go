package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"hermes/backend/voice/wake/internal/speech"
	"hermes/backend/voice/wake/internal/studio"
)

// A line is for a voice to say.
type line struct {
	Text  string
	Speed float64 // 1 is usual
	Pitch float64 // from 0 to 1
	Seed  int     // picks among eSpeak's speakers
}

// A voice is a synthetic speaker, or for eSpeak a split's share of them.
type voice struct {
	engine, name string
	split        split
	weight       float64 // how much it says
	spelling     string  // of English, if it reads another language
}

// No speaker is in two splits: both engines' kal is one man, and both slt one woman.
func voices(s split) []voice {
	return slices.DeleteFunc([]voice{
		{"flite", "rms", train, 1, ""},
		{"flite", "awb", train, 1, ""},
		{"flite", "kal16", train, 0.5, ""},
		{"festival", "kal_diphone", train, 0.7, ""},
		{"festival", "czech_dita", train, 0.3, czech},
		{"festival", "czech_krb", train, 0.2, czech},
		{"festival", "suo_fi_lj_diphone", train, 0.3, finnish},
		{"festival", "hy_fi_mv_diphone", train, 0.2, finnish},
		{"espeak", "train", train, 2, ""},

		{"festival", "ked_diphone", tune, 1, ""},
		{"festival", "czech_machac", tune, 0.3, czech},
		{"festival", "upc_ca_ona_hts", tune, 0.3, romance},
		{"espeak", "tune", tune, 1, ""},

		{"flite", "slt", test, 1, ""},
		{"festival", "cmu_us_slt_arctic_hts", test, 1, ""},
		{"espeak", "test", test, 1, ""},
	}, func(v voice) bool { return v.split != s })
}

func (v voice) String() string { return v.engine + " " + v.name }

// speak returns the sound of each line, without the silence at its ends.
func (l *lab) speak(v voice, lines []line) ([][]float32, error) {
	said, err := cached(l, "said", []any{v.String(), v.spelling, lines}, func() ([][]byte, error) {
		dir, err := os.MkdirTemp("", "hermes-wake")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
		engines := map[string]func(voice, []line, string) error{"flite": l.flite, "festival": l.festival, "espeak": l.espeak}
		if err := engines[v.engine](v, lines, dir); err != nil {
			return nil, err
		}
		said := make([][]byte, len(lines))
		for i := range lines {
			if said[i], err = os.ReadFile(wavName(dir, i)); err != nil {
				return nil, err
			}
		}
		return said, nil
	})
	sounds := make([][]float32, len(said))
	for i, wav := range said {
		// All three engines write the plain header of 44 bytes.
		sound := studio.Floats(decodePCM(wav[44:]))
		sound = studio.Resample(sound, float64(binary.LittleEndian.Uint32(wav[24:]))/speech.Rate)
		start, end := studio.Span(sound)
		sounds[i] = sound[start:end]
	}
	return sounds, err
}

func wavName(dir string, i int) string { return filepath.Join(dir, fmt.Sprint(i, ".wav")) }

func (l *lab) flite(v voice, lines []line, dir string) error {
	var entries bytes.Buffer
	for word, phones := range coined() {
		fmt.Fprintln(&entries, word, ":", strings.Join(phones, " "))
	}
	addenda := filepath.Join(dir, "lexicon")
	if err := os.WriteFile(addenda, entries.Bytes(), 0o600); err != nil {
		return err
	}
	lowest := 80.0
	if v.name == "slt" {
		lowest = 140
	}
	for i, line := range lines {
		_, err := output(exec.CommandContext(l.ctx, "flite", "-voice", v.name, "-add_lex", addenda,
			"--setf", fmt.Sprint("duration_stretch=", 1/line.Speed),
			"--setf", fmt.Sprint("int_f0_target_mean=", lowest+110*line.Pitch),
			"--setf", fmt.Sprint("int_f0_target_stddev=", 10+line.Seed%30),
			"-t", line.Text, "-o", wavName(dir, i)))
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *lab) festival(v voice, lines []line, dir string) error {
	var program strings.Builder
	fmt.Fprintf(&program, "(voice_%s)\n(defvar hts_engine_params nil)\n(set! usual hts_engine_params)\n", v.name)
	spelling := newSpelling(v.spelling)
	if v.spelling == "" {
		for word, phones := range coined() {
			fmt.Fprintf(&program, "(lex.add.entry (list %q nil (lex.syllabify.phstress '(%s))))\n", word, strings.Join(phones, " "))
		}
	}
	word := regexp.MustCompile(`[a-z']+`)
	for i, line := range lines {
		text := line.Text
		if v.spelling != "" {
			text = word.ReplaceAllStringFunc(text, func(w string) string { return spelling.spell(l.lexicon[w]) })
		} else {
			fmt.Fprintf(&program, "(set! int_lr_params '((target_f0_mean %f) (target_f0_std %d) (model_f0_mean 170) (model_f0_std 34)))\n",
				85+100*line.Pitch, 10+line.Seed%25)
		}
		fmt.Fprintf(&program, "(Parameter.set 'Duration_Stretch %f)\n(set! hts_engine_params (cons '(\"-r\" %f) usual))\n", 1/line.Speed, line.Speed)
		fmt.Fprintf(&program, "(utt.save.wave (utt.synth (Utterance Text \"%s\")) %q 'riff)\n", text, wavName(dir, i))
	}
	letters := charmap.ISO8859_1
	if v.spelling == czech {
		letters = charmap.ISO8859_2
	}
	encoded, err := letters.NewEncoder().String(program.String())
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(l.ctx, "festival", "--pipe")
	cmd.Stdin = strings.NewReader(encoded)
	_, err = output(cmd)
	return err
}

func (l *lab) espeak(v voice, lines []line, dir string) error {
	listed, err := output(exec.CommandContext(l.ctx, "espeak-ng", "--voices=variant"))
	if err != nil {
		return err
	}
	// Numbered variants of a name, such as iven2, are one speaker.
	speakers := map[string]bool{}
	inhuman, family := regexp.MustCompile(`(?i)robo|demonic|fast|whisper|croak|^Mr$`), regexp.MustCompile(`^(\D{2,}?)(\d*|_\w+)$`)
	for _, m := range regexp.MustCompile(`!v/(\S+)`).FindAllStringSubmatch(string(listed), -1) {
		if !inhuman.MatchString(m[1]) && splitOf(family.ReplaceAllString(m[1], "$1")) == v.split {
			speakers[m[1]] = true
		}
	}
	variants := slices.Sorted(maps.Keys(speakers))
	accents := strings.Fields("en-us en-us en-us en-us-nyc en-gb en-gb en-gb-x-rp en-gb-scotland en-gb-x-gbclan en-gb-x-gbcwmd en-029")
	var pairs []string
	for word, phones := range coined() {
		pairs = append(pairs, " "+word, " [["+newSpelling(espeakPhonemes).spell(phones)+"]]")
	}
	phonemes := strings.NewReplacer(pairs...)
	for i, line := range lines {
		speaker := accents[line.Seed%len(accents)] + "+" + variants[line.Seed/len(accents)%len(variants)]
		_, err := output(exec.CommandContext(l.ctx, "espeak-ng", "-v", speaker, "-a", "60", "-s", fmt.Sprint(int(155*line.Speed)),
			"-p", fmt.Sprint(int(25+55*line.Pitch)), "-w", wavName(dir, i), phonemes.Replace(line.Text)))
		if err != nil {
			return err
		}
	}
	return nil
}
