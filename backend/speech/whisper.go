package speech

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"hermes/backend/config"
	"hermes/backend/fsutil"
)

// Model is the file of weights that whisper.cpp is set to use.
type Model struct {
	Name string `json:"name"`
	// Size is in bytes. It is 0 for a model that cannot be downloaded.
	Size    int64 `json:"size"`
	Present bool  `json:"present"`

	path, url, sha256 string
}

// Model returns the one that stt.local.model names.
func (s Service) Model() Model {
	name := cmp.Or(s.Config.STT.Providers["local"].Model, "base")
	m := map[string]Model{
		"tiny":           {Size: 77691713, sha256: "be07e048e1e599ad46341c8d2a135645097a538221678b7acdd1b1919c6e1b21"},
		"tiny.en":        {Size: 77704715, sha256: "921e4cf8686fdd993dcd081a5da5b6c365bfde1162e72b08d75ac75289920b1f"},
		"base":           {Size: 147951465, sha256: "60ed5bc3dd14eea856493d334349b405782ddcaf0028d4b5df4088345fba2efe"},
		"base.en":        {Size: 147964211, sha256: "a03779c86df3323075f5e796cb2ce5029f00ec8869eee3fdfb897afe36c6d002"},
		"small":          {Size: 487601967, sha256: "1be3a9b2063867b937e64e2ec7483364a79917e157fa98c5d94b5c1fffea987b"},
		"small.en":       {Size: 487614201, sha256: "c6138d6d58ecc8322097e0f987c32f1be8bb0a18532a3f88f734d1bbf9c41e5d"},
		"medium":         {Size: 1533763059, sha256: "6c14d5adee5f86394037b4e4e8b59f1673b6cee10e3cf0b11bbdbee79c156208"},
		"large-v3-turbo": {Size: 1624555275, sha256: "1fc70f774d38eb169993ac391eea357ef47c88757ef72ee5943879b7e8e2bc69"},
	}[strings.ToLower(name)]
	file := "ggml-" + strings.ToLower(name) + ".bin"
	m.Name, m.path = name, filepath.Join(s.Config.Home.Root, "models", file) // profiles share it
	if strings.EqualFold(filepath.Ext(name), ".bin") {
		m.path = fsutil.Abs(filepath.Dir(m.path), name)
	}
	const revision = "5359861c739e955e79d9a303bcbc70fb988958b1"
	site := strings.TrimRight(cmp.Or(s.Config.Env("HF_ENDPOINT"), "https://huggingface.co"), "/")
	m.url = site + "/ggerganov/whisper.cpp/resolve/" + revision + "/" + file
	_, err := os.Stat(m.path)
	m.Present = err == nil
	return m
}

func (s Service) whisper(p config.SpeechProvider) (Recogniser, error) {
	program, installed := s.find(p.Executable, "whisper-cli", "whisper-cpp")
	m := s.Model()
	switch {
	case !installed:
		return Recogniser{}, fmt.Errorf("%s was not found: install whisper.cpp, or give its path in stt.local.executable", cmp.Or(p.Executable, "whisper-cli"))
	case !m.Present && m.Size > 0:
		return Recogniser{}, fmt.Errorf("whisper.cpp needs its model %s: download it in Settings, under Voice", m.Name)
	case !m.Present:
		return Recogniser{}, fmt.Errorf("whisper.cpp needs its model at %s", m.path)
	}
	return Recogniser{Name: "whisper.cpp", run: func(ctx context.Context, wav []byte) (string, error) {
		return inScratch("speech.wav", wav, func(_, file string) (string, error) {
			args := []string{"--model", m.path, "--language", p.Language, "--no-timestamps", "--no-prints", "--file", file}
			return s.run(ctx, invocation{program: program, args: args})
		})
	}}, nil
}

// Download fetches the model, and keeps it only if its checksum is right. Progress is told the bytes so far.
func (m Model) Download(ctx context.Context, progress func(int64)) error {
	if m.Size == 0 {
		return fmt.Errorf("%s is not a model that Hermes can download", m.Name)
	}
	if err := os.MkdirAll(filepath.Dir(m.path), 0o700); err != nil {
		return err
	}
	// One that was cancelled may still be clearing up, or a second window may have begun one.
	lock := flock.New(m.path + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	part, err := os.Create(m.path + ".part")
	if err != nil {
		return err
	}
	defer os.Remove(part.Name())
	if err := errors.Join(m.fetch(ctx, part, progress), part.Sync(), part.Close()); err != nil {
		return fmt.Errorf("the model was not downloaded: %w", err)
	}
	return os.Rename(part.Name(), m.path)
}

func (m Model) fetch(ctx context.Context, to io.Writer, progress func(int64)) error {
	const patience = time.Minute
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stalled := time.AfterFunc(patience, func() { cancel(tooSlow(patience)) })
	defer stalled.Stop()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, m.url, nil)
	if err != nil {
		return err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return cmp.Or(context.Cause(ctx), errors.Unwrap(err))
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", req.URL.Host, resp.Status)
	}
	sum := sha256.New()
	for done := int64(0); done < m.Size; progress(done) {
		n, err := io.CopyN(io.MultiWriter(to, sum), resp.Body, min(m.Size-done, 256<<10))
		if done += n; err != nil || ctx.Err() != nil {
			return cmp.Or(context.Cause(ctx), fmt.Errorf("it broke off after %d of %d bytes: %w", done, m.Size, err))
		}
		stalled.Reset(patience)
	}
	if hex.EncodeToString(sum.Sum(nil)) != m.sha256 {
		return errors.New("its checksum is wrong")
	}
	return nil
}
