package speech

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"hermes/backend/config"
	"hermes/backend/fsutil"
)

// sapi gets all that varies from the environment, so that none of it is taken for script.
const sapi = `$ErrorActionPreference = 'Stop'; Add-Type -AssemblyName System.Speech; ` +
	`$s = New-Object System.Speech.Synthesis.SpeechSynthesizer; $s.Rate = [int]$env:SPEECH_RATE; ` +
	`if ($env:SPEECH_VOICE) { $s.SelectVoice($env:SPEECH_VOICE) }; ` +
	`$s.SetOutputToWaveFile($env:SPEECH_TO); $s.Speak([IO.File]::ReadAllText($env:SPEECH_FROM)); $s.Dispose()`

// systemCall returns how an operating system's own voice reads one file into another.
func systemCall(goos string, p config.SpeechProvider, from, to string) (in invocation) {
	wordsAMinute := fmt.Sprint(int(175 * p.Speed))
	switch goos {
	case "windows":
		rate := min(10, max(-10, int(math.Round(10*math.Log(p.Speed)/math.Log(3))))) // 10 is three times as fast
		return invocation{
			program: "powershell", args: []string{"-NoProfile", "-NonInteractive", "-Command", sapi},
			env: []string{"SPEECH_FROM=" + from, "SPEECH_TO=" + to, "SPEECH_VOICE=" + p.Voice, fmt.Sprint("SPEECH_RATE=", rate)},
		}
	case "darwin":
		in = invocation{program: "say", args: []string{"-f", from, "-o", to, "-r", wordsAMinute, "--file-format=WAVE", "--data-format=LEI16@22050"}}
	default:
		in = invocation{program: "espeak-ng", args: []string{"-b", "1", "-f", from, "-w", to, "-s", wordsAMinute}}
	}
	if p.Voice != "" {
		in.args = append(in.args, "-v", p.Voice)
	}
	return in
}

func (s Service) systemVoice(p config.SpeechProvider) (Synthesiser, error) {
	program := systemCall(runtime.GOOS, p, "", "").program
	if _, err := exec.LookPath(program); err != nil {
		return Synthesiser{}, fmt.Errorf("the system's voice needs %s: install it, or choose another tts.provider", program)
	}
	return fileVoice("the system's voice", func(ctx context.Context, _, from, to string) error {
		_, err := s.run(ctx, systemCall(runtime.GOOS, p, from, to))
		return err
	}), nil
}

func (s Service) piper(p config.SpeechProvider) (Synthesiser, error) {
	model := fsutil.Abs(s.Config.Home.Path("cache", "piper-voices"), p.Voice) // where Python Hermes keeps them
	if !strings.EqualFold(filepath.Ext(model), ".onnx") {
		model += ".onnx"
	}
	if _, err := os.Stat(model); err != nil {
		return Synthesiser{}, errors.New("tts.piper.voice must be the path of one of Piper's .onnx voices")
	}
	program, installed := s.find(p.Executable, "piper-tts", "piper")
	if !installed {
		return Synthesiser{}, fmt.Errorf("%s was not found: install Piper, or give its path in tts.piper.executable", cmp.Or(p.Executable, "piper"))
	}
	return fileVoice("Piper", func(ctx context.Context, text, _, to string) error {
		args := []string{"--model", model, "--output_file", to, "--length_scale", fmt.Sprintf("%.2f", 1/p.Speed)}
		_, err := s.run(ctx, invocation{program: program, args: args, input: strings.Join(strings.Fields(text), " ") + "\n"})
		return err
	}), nil
}
