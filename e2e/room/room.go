//go:build linux

// Package room gives tests microphones and speakers, on a PulseAudio server of their own.
package room

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"hermes/backend/voice/pcm"
)

// Server is a sound server.
type Server struct {
	// Address goes in PULSE_SERVER.
	Address string
	// Stop ends it before the test does.
	Stop func()

	dir string
	// mu makes rooms one at a time, since the server refuses a sixth client that is waiting.
	mu sync.Mutex
}

// Start runs one until the test ends.
func Start(t testing.TB) *Server {
	t.Helper()
	if _, err := exec.LookPath("pulseaudio"); err != nil && os.Getenv("HERMES_APP") == "" {
		t.Skip("PulseAudio is not installed; run make test")
	}
	s := &Server{dir: t.TempDir()}
	socket := filepath.Join(s.dir, "socket")
	s.Address = "unix:" + socket
	s.Stop = s.start(t, s.command("pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no",
		"-L", "module-native-protocol-unix auth-anonymous=1 socket="+socket))
	Until(t, "PulseAudio answers", func() bool { return s.command("pactl", "info").Run() == nil })
	return s
}

func (s *Server) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.dir, "XDG_RUNTIME_DIR=" + s.dir, "PULSE_SERVER=" + s.Address, "DBUS_SESSION_BUS_ADDRESS=disabled:"}
	return cmd
}

func (s *Server) start(t testing.TB, cmd *exec.Cmd) (stop func()) {
	t.Helper()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	stop = sync.OnceFunc(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	t.Cleanup(stop)
	return stop
}

// Until waits for a condition. Its limit leaves time to learn a voice under the race detector, on a busy machine.
func Until(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(4 * time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until", what)
		}
	}
}

// Room is a microphone and a speaker. The latest room's are the server's defaults.
type Room struct {
	// Microphone and Speaker are their names for people.
	Microphone, Speaker string

	t      testing.TB
	server *Server
	name   string
	// plug is the number of the module that makes the microphone.
	plug string

	mu     sync.Mutex
	played []byte
}

// Room makes one, with a name of plain letters. Its devices work at rates that Hermes does not.
func (s *Server) Room(t testing.TB, name string) *Room {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	r := &Room{t: t, server: s, name: name, Microphone: "Monitor of " + name + "_in", Speaker: name + "_out"}
	r.Plug()
	r.sink(r.Speaker, 48000)
	r.pactl("set-default-source", name+"_in.monitor")
	r.pactl("set-default-sink", r.Speaker)
	recorder := s.command("parec", "--device", r.Speaker+".monitor", "--format=s16le", "--rate=16000", "--channels=1", "--latency-msec=100")
	recorder.Stdout = r
	s.start(t, recorder)
	return r
}

func (r *Room) pactl(args ...string) string {
	r.t.Helper()
	out, err := r.server.command("pactl", args...).CombinedOutput()
	if err != nil {
		r.t.Fatalf("pactl %s: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (r *Room) sink(name string, rate int) (module string) {
	// Without norewinds, the first sound takes two seconds to come through.
	return r.pactl("load-module", "module-null-sink", "sink_name="+name, fmt.Sprint("rate=", rate), "norewinds=1", "sink_properties=device.description="+name)
}

// Plug connects the microphone.
func (r *Room) Plug() { r.plug = r.sink(r.name+"_in", 44100) }

// Unplug takes it away.
func (r *Room) Unplug() { r.pactl("unload-module", r.plug) }

// Echo has the microphone pick up the speaker.
func (r *Room) Echo() {
	r.pactl("load-module", "module-loopback", "source="+r.Speaker+".monitor", "sink="+r.name+"_in", "latency_msec=100")
}

// InUse reports whether any program has the microphone open.
func (r *Room) InUse() bool {
	for line := range strings.Lines(r.pactl("list", "short", "sources")) {
		if source := strings.Fields(line); source[1] == r.name+"_in.monitor" {
			return slices.ContainsFunc(strings.Split(r.pactl("list", "short", "source-outputs"), "\n"), func(output string) bool {
				fields := strings.Fields(output)
				return len(fields) > 1 && fields[1] == source[0]
			})
		}
	}
	return false
}

// Speech returns text in one of flite's voices.
func Speech(t testing.TB, text string) pcm.Clip {
	t.Helper()
	wav, err := exec.Command("flite", "-voice", "rms", "-t", text, "-o", "/dev/stdout").Output()
	if err != nil {
		t.Fatal(err)
	}
	clip, err := pcm.ParseWAV(wav)
	if err != nil {
		t.Fatal(err)
	}
	return clip
}

// Say speaks into the microphone, and returns when it has finished.
func (r *Room) Say(text string) {
	r.t.Helper()
	r.Play(Speech(r.t, text))
}

// Play is Say for any sound.
func (r *Room) Play(clip pcm.Clip) {
	r.t.Helper()
	cmd := r.server.command("pacat", "--device", r.name+"_in", "--format=s16le", fmt.Sprint("--rate=", clip.Rate), "--channels=1")
	data, _ := binary.Append(nil, binary.LittleEndian, clip.Samples)
	cmd.Stdin = bytes.NewReader(data)
	if out, err := cmd.CombinedOutput(); err != nil {
		r.t.Fatalf("pacat: %v\n%s", err, out)
	}
}

// Write takes what the speaker plays.
func (r *Room) Write(sound []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.played = append(r.played, sound...)
	return len(sound), nil
}

// Played returns all that has come out of the speaker, with long silences cut short.
func (r *Room) Played() pcm.Clip {
	r.mu.Lock()
	defer r.mu.Unlock()
	clip, quiet := pcm.Clip{Rate: pcm.Rate}, pcm.Rate
	for i := 0; i+1 < len(r.played); i += 2 {
		sample := int16(binary.LittleEndian.Uint16(r.played[i:]))
		if quiet++; sample != 0 {
			quiet = 0
		}
		if quiet < pcm.Rate/4 {
			clip.Samples = append(clip.Samples, sample)
		}
	}
	return clip
}
