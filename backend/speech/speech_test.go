//go:build unix

package speech

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hermes/backend/config"
	"hermes/backend/voice/pcm"
)

func beep() pcm.Clip { return pcm.Clip{Rate: 24000, Samples: []int16{1, 2, 3}} }

// rig is a home, a server that gives one answer, and a folder of programs.
type rig struct {
	*testing.T
	dir, url string
	status   int
	answer   []byte
	// request is the latest, as text.
	request string
}

func newRig(t *testing.T) *rig {
	r := &rig{T: t, dir: t.TempDir(), status: http.StatusOK}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		r.request = fmt.Sprintf("%s auth=%s xi=%s\n%s", req.URL, req.Header.Get("Authorization"), req.Header.Get("Xi-Api-Key"), body)
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(r.status)
		_, _ = w.Write(r.answer)
	}))
	t.Cleanup(server.Close)
	r.url = server.URL
	return r
}

// service takes settings in which URL stands for the server, and variables as NAME=value.
func (r *rig) service(settings string, variables ...string) Service {
	r.Helper()
	env := map[string]string{"HF_ENDPOINT": r.url}
	for _, pair := range variables {
		name, value, _ := strings.Cut(pair, "=")
		env[name] = value
	}
	cfg, err := config.Parse(strings.ReplaceAll(settings, "URL", r.url), env)
	r.must(err)
	cfg.Home = config.Home{Root: r.dir, Dir: r.dir}
	return Service{Config: cfg, Env: os.Environ, LoginPath: func() string { return r.dir }}
}

func (r *rig) write(name, text string) {
	r.must(os.MkdirAll(filepath.Dir(filepath.Join(r.dir, name)), 0o700))
	r.must(os.WriteFile(filepath.Join(r.dir, name), []byte(text), 0o700))
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) has(got any, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			r.Errorf("%q is not in %q", part, fmt.Sprint(got))
		}
	}
}

// transcribe returns the text in brackets, or the error.
func (r *rig) transcribe(s Service) string {
	recogniser, err := s.Recogniser()
	if err != nil {
		return err.Error()
	}
	text, err := recogniser.Transcribe(r.Context(), beep())
	if err != nil {
		return err.Error()
	}
	return "<" + text + ">"
}

func (r *rig) say(s Service, style Style, text string) (pcm.Clip, error) {
	voice, err := s.Synthesiser(style)
	if err != nil {
		return pcm.Clip{}, err
	}
	return voice.Say(r.Context(), text)
}

func TestWhichRecogniser(t *testing.T) {
	r := newRig(t)
	const noWhisper = "stt: {local: {executable: absent}"
	for _, c := range []struct{ settings, variable, want string }{
		{noWhisper + "}", "", "nothing is set up"},
		{noWhisper + "}", "GROQ_API_KEY=k", "api.groq.com"},
		{noWhisper + "}", "OPENAI_API_KEY=k", "api.openai.com"},
		{noWhisper + "}", "HERMES_LOCAL_STT_COMMAND=cat", "your command"},
		{noWhisper + ", provider: Local}", "GROQ_API_KEY=k", "absent was not found"},
		{noWhisper + ", provider: local}", "HERMES_LOCAL_STT_COMMAND=cat", "your command"},
		{"stt: {provider: mistral}", "", "needs MISTRAL_API_KEY"},
		{"stt: {provider: command}", "", "stt.command is empty"},
		{"stt: {provider: xai}", "", `"xai", which is not`},
		{"stt: {enabled: no}", "GROQ_API_KEY=k", "stt.enabled"},
		{"stt: {provider: box, box: {base_url: 'localhost:80'}}", "", "stt.box.base_url should look like"},
		{"STT: {Provider: Box, Providers: {BOX: {type: command, command: cat}}}", "", "your command"},
	} {
		found, err := r.service(c.settings, c.variable).Recogniser()
		r.has(map[bool]any{true: found.Name, false: err}[err == nil], c.want)
	}
}

func TestAKeyGoesOnlyToItsVendor(t *testing.T) {
	r := newRig(t)
	r.answer = []byte(`{"text": " Good\n day. "}`)
	keys := []string{"OPENAI_API_KEY=theirs", "VOICE_TOOLS_OPENAI_KEY=theirs"}
	r.has(r.transcribe(r.service("stt: {provider: openai, openai: {base_url: URL/v1/, language: ''}}", keys...)), "<Good day.>")
	r.has(r.request, "/v1/audio/transcriptions auth= ", "whisper-1", "\r\nen\r\n", string(beep().WAV()))

	r.transcribe(r.service("stt: {provider: groq, language: auto, groq: {base_url: URL, api_key: '${MINE}'}}", "MINE=mine"))
	if r.has(r.request, "auth=Bearer mine", "whisper-large-v3-turbo"); strings.Contains(r.request, "language") {
		t.Error("a language was sent for auto")
	}

	_, err := r.service("stt: {provider: openai}", "OPENAI_API_KEY=for-a-proxy", "OPENAI_BASE_URL="+r.url).Recogniser()
	r.has(err, "needs VOICE_TOOLS_OPENAI_KEY")
	for _, settings := range []string{
		"model: {base_url: URL, api_key: '${OPENAI_API_KEY}'}", "providers: {proxy: {base_url: URL, key_env: OPENAI_API_KEY}}",
	} {
		_, err := r.service(settings+"\nstt: {provider: openai}", "OPENAI_API_KEY=for-a-proxy").Recogniser()
		r.has(err, "needs VOICE_TOOLS_OPENAI_KEY")
	}
	found, err := r.service("stt: {provider: openai}", "VOICE_TOOLS_OPENAI_KEY=k", "STT_OPENAI_BASE_URL="+r.url).Recogniser()
	r.must(err)
	r.has(found.Name, "127.0.0.1")
}

func TestAServersFailures(t *testing.T) {
	r := newRig(t)
	s := r.service("stt: {provider: box, box: {base_url: URL}}\ntts: {provider: box, box: {base_url: URL}}")
	for _, c := range []struct {
		status       int
		answer, want string
	}{
		{401, "bad key sk-1", "check stt.box.api_key"},
		{429, `{"error": {"message": "slow down"}}`, "429 Too Many Requests: slow down"},
		{307, "", "307"},
		{200, strings.Repeat(" ", maxAnswer+1), "limit of 64 MiB"},
		{200, "<html>\nSign in", "no transcript: <html> Sign in"},
	} {
		r.status, r.answer = c.status, []byte(c.answer)
		r.has(r.transcribe(s), c.want)
	}
	_, err := r.say(s, Style{}, "Hello")
	r.has(err, "not WAV")
}

func TestCommands(t *testing.T) {
	r := newRig(t)
	odd := filepath.Join(r.dir, "it's $HOME; here")
	r.must(os.Mkdir(odd, 0o700))
	t.Setenv("TMPDIR", odd)
	for command, want := range map[string]string{
		`head -c 4 {input_path}; echo noise >&2 # a note`:               "<RIFF>",
		`head -c 4 "{input_path}" > '{output_path}'; echo progress`:     "<RIFF>",
		`printf '\357\273\277%s\r\n' {language} > {output_dir}/any.txt`: "<en>",
		`echo ' [BLANK_AUDIO]'`:                                         "<>",
		`echo no model >&2; exit 3`:                                     "exit status 3: no model",
	} {
		r.has(r.transcribe(r.service("", "HERMES_LOCAL_STT_COMMAND="+command)), want)
	}
	r.has(r.transcribe(r.service("stt: {provider: slow, slow: {command: sleep 600, timeout: 0.1}}")), "no answer within")
	if left, _ := filepath.Glob(filepath.Join(r.dir, "*", "hermes-speech-*")); len(left) > 0 {
		t.Error("recordings were left:", left)
	}
}

func TestWhisper(t *testing.T) {
	r := newRig(t)
	r.write("whisper-stand-in", "#!/bin/sh\necho \"$@\"\n")
	s := r.service("stt: {provider: local, language: DE, local: {executable: whisper-stand-in}}")
	r.has(r.transcribe(s), "model base: download it")

	m := s.Model()
	r.answer = []byte(strings.Repeat("weights ", 100_000))
	r.has(m.Download(t.Context(), func(int64) {}), "broke off after 800000 of 147951465")
	r.has(r.request, "/ggerganov/whisper.cpp/resolve/", "/ggml-base.bin")
	m.Size = int64(len(r.answer))
	r.has(m.Download(t.Context(), func(int64) {}), "checksum")
	sum := sha256.Sum256(r.answer)
	m.sha256 = hex.EncodeToString(sum[:])
	ctx, cancel := context.WithCancel(t.Context())
	r.has(m.Download(ctx, func(int64) { cancel() }), "canceled")
	if left, _ := filepath.Glob(m.path + "*"); len(left) > 1 {
		t.Error("besides its lock, a failed download left", left)
	}

	var progress []int64
	r.must(m.Download(t.Context(), func(done int64) {
		progress = append(progress, done)
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		r.has(m.Download(ctx, func(int64) {}), "deadline") // a second one spoils nothing
	}))
	r.has(progress, "[262144 524288 786432 800000]")
	r.has(r.transcribe(s), "--model "+filepath.Join(r.dir, "models", "ggml-base.bin"), "--language de", "speech.wav")
}

func TestVoices(t *testing.T) {
	r := newRig(t)
	speaks := func(settings string, style Style) {
		t.Helper()
		clip, err := r.say(r.service(settings), style, `Say "hi"`)
		r.has(fmt.Sprint(clip, err), "{24000 [1 2 3]} <nil>")
	}
	r.answer = beep().WAV()
	speaks("tts: {provider: openai, speed: 1.5, openai: {base_url: URL, api_key: k, voice: nova}}", Style{Instructions: "Softly"})
	r.has(r.request, "/audio/speech auth=Bearer k", `"input":"Say \"hi\""`, `"voice":"nova"`, `"speed":1.5`, `"instructions":"Softly"`, `"response_format":"wav"`)

	r.write("sound", string(r.answer))
	r.write("cache/piper-voices/amy.onnx", "")
	r.write("piper-stand-in", "#!/bin/sh\ngrep -q '^Say \"hi\"$' && [ $6 = 0.50 ] && cp \"$(dirname \"$0\")/sound\" \"$4\"\n")
	speaks("tts: {provider: piper, piper: {voice: amy, executable: piper-stand-in}}", Style{Speed: 2})
	speaks("tts: {provider: mine, providers: {mine: {command: 'grep -q hi {input_path} && cp "+r.dir+"/sound {output_path}'}}}", Style{})

	r.answer = r.answer[44:]
	speaks("tts: {elevenlabs: {base_url: URL, api_key: k, voice_id: a/b}}", Style{Provider: "ElevenLabs", Speed: 3})
	r.has(r.request, "/text-to-speech/a%2Fb?output_format=pcm_24000 auth= xi=k", `"speed":1.2`)

	for settings, want := range map[string]string{
		"tts: {provider: piper}": "tts.piper.voice", "tts: {provider: gemini}": `"gemini", which is not`,
		"tts: {provider: mine, mine: {command: 'true'}}": "wrote no sound",
	} {
		_, err := r.say(r.service(settings), Style{}, "Hello")
		r.has(err, want)
	}
}

func TestTheSystemsVoiceTakesTextAsText(t *testing.T) {
	if _, err := exec.LookPath("espeak-ng"); err != nil {
		t.Skip("espeak-ng is not installed; run make test")
	}
	r := newRig(t)
	s := r.service("tts: {provider: edge}")
	usual, err := r.say(s, Style{}, "--version [[h@l'oU]] $(exit)")
	r.must(err)
	fast, err := r.say(s, Style{Speed: 2}, "--version [[h@l'oU]] $(exit)")
	r.must(err)
	if pcm.Peak(usual.Samples) < 0.1 || fast.Duration() > usual.Duration()*3/4 {
		t.Errorf("a peak of %v, for %v and at twice the speed %v", pcm.Peak(usual.Samples), usual.Duration(), fast.Duration())
	}
	_, err = r.say(r.service("tts: {system: {voice: nobody}}"), Style{}, "Hello")
	r.has(err, "the system's voice failed")
}
