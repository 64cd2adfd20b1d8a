package main

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"

	"hermes/backend/voice/wake/internal/studio"
)

// A recording is sound from a Debian package, in which nobody says "Hey Hermes".
type recording struct {
	pkg, files string // files is a regular expression
	kind       string
	split      split
}

// The stand-in phrase is in these prompts.
const englishPrompts = "asterisk-core-sounds-en-wav"

// No speaker is in two splits, and no language of test in another.
func recordings(s split) []recording {
	return slices.DeleteFunc([]recording{
		{"flight-of-the-amazon-queen", `\.1c$`, human, train},
		{"fillets-ng-data-cs", `\.ogg$`, human, train},
		{"fillets-ng-data-nl", `\.ogg$`, human, train},
		{"fillets-ng-data", `\.ogg$`, music, train},

		{englishPrompts, `\.wav$`, human, tune},
		{"asterisk-core-sounds-es-wav", `\.wav$`, human, tune},
		{"asterisk-prompt-es-co", `\.gsm$`, human, tune},
		{"drascula", `\.ALS$`, human, tune},
		{"drascula-music", `track1.\.ogg$`, music, tune},

		{"asterisk-core-sounds-fr-wav", `\.wav$`, human, test},
		{"asterisk-core-sounds-it-wav", `\.wav$`, human, test},
		{"asterisk-core-sounds-ru-wav", `\.wav$`, human, test},
		{"asterisk-prompt-fr-armelle", `\.gsm$`, human, test},
		{"asterisk-prompt-it-menardi-wav", `\.wav$`, human, test},
		{"asterisk-moh-opsound-wav", `\.wav$`, music, test},
	}, func(r recording) bool { return r.split != s })
}

// unpack puts a package's files in the lab's folder. It is not installed, which
// would bring the games and servers that it belongs to.
func (l *lab) unpack(pkg string) error {
	target := filepath.Join(l.dir, "packages", pkg)
	if _, err := os.Stat(target); err == nil {
		return nil
	}
	log.Println("downloading", pkg)
	if err := os.MkdirAll(target+".part", 0o755); err != nil {
		return err
	}
	cmd := exec.CommandContext(l.ctx, "sh", "-c", `apt-get download "$0" && dpkg -x ./*.deb . && rm ./*.deb`, pkg)
	cmd.Dir = target + ".part"
	if _, err := output(cmd); err != nil {
		return err
	}
	return os.Rename(cmd.Dir, target)
}

// files returns the paths of a recording's sounds.
func (l *lab) files(r recording) (paths []string, err error) {
	if err := l.unpack(r.pkg); err != nil {
		return nil, err
	}
	wanted := regexp.MustCompile(r.files)
	err = filepath.WalkDir(filepath.Join(l.dir, "packages", r.pkg), func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() && wanted.MatchString(path) {
			paths = append(paths, path)
		}
		return err
	})
	return paths, err
}

// play returns a recording's sounds end to end.
func (l *lab) play(r recording) ([]float32, error) {
	pcm, err := cached(l, "played", []string{r.pkg, r.files}, func() (all []byte, err error) {
		paths, err := l.files(r)
		log.Println("decoding", r.pkg)
		for _, path := range paths {
			pcm, err := l.decode(path)
			if err != nil {
				return nil, err
			}
			all = append(all, pcm...)
		}
		return all, err
	})
	return studio.Floats(decodePCM(pcm)), err
}

func (l *lab) decode(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	format := []string{"-t", filepath.Ext(path)[1:]}
	switch filepath.Ext(path) {
	case ".ALS":
		format = []string{"-t", "u8", "-r", "11025"}
	case ".1c":
		format, data = []string{"-t", "mp3"}, dialogue(data)
	}
	cmd := exec.CommandContext(l.ctx, "sox", slices.Concat([]string{"-D"}, format, []string{"-", "-t", "s16", "-c", "1", "-", "rate", "-l", "16000"})...)
	cmd.Stdin = bytes.NewReader(data)
	return output(cmd)
}

// dialogue joins the MP3 files in the archive of Flight of the Amazon Queen. Its
// table has, for each file, a name of 12 bytes, a spare byte, an offset and a size.
func dialogue(archive []byte) (mp3 []byte) {
	const header, entrySize = 15, 21
	count := int(binary.BigEndian.Uint16(archive[header-2:]))
	for entry := range slices.Chunk(archive[header:][:count*entrySize], entrySize) {
		if bytes.Contains(entry[:12], []byte(".SB")) {
			mp3 = append(mp3, archive[binary.BigEndian.Uint32(entry[13:]):][:binary.BigEndian.Uint32(entry[17:])]...)
		}
	}
	return mp3
}

// backgrounds are a split's sounds to put behind a voice.
type backgrounds struct{ talk, babble, music []float32 }

func (l *lab) backgrounds(s split) (b backgrounds, err error) {
	for _, r := range recordings(s) {
		sound, err := l.play(r)
		if err != nil {
			return b, err
		}
		if r.kind == music {
			b.music = append(b.music, sound...)
		} else if r.pkg != englishPrompts {
			b.talk = append(b.talk, sound...)
		}
	}
	rng := seeded("babble")
	b.babble = make([]float32, studio.Seconds(600))
	for stretch := range slices.Chunk(b.babble, studio.Seconds(10)) {
		for range 5 {
			studio.Mix(stretch, studio.Excerpt(rng, [][]float32{b.talk}, len(stretch)), 1e6)
		}
	}
	return b, nil
}
