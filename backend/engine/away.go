package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"hermes/backend/approval"
	"hermes/backend/config"
	"hermes/backend/fsutil"
	"hermes/backend/machine"
	"hermes/backend/tool"
	"hermes/backend/tools/code"
)

// besideTerminal reports whether a tool acts wherever terminal.backend says.
func besideTerminal(t tool.Tool) bool {
	return t.Toolset == "terminal" || t.Toolset == "file" || t.Toolset == code.Toolset
}

// backendOf returns the way to where a chat in dir runs its commands, which is
// nil for this machine. An error keeps a user who asked for another from getting their own.
func backendOf(cfg *config.Config, dir string) (machine.Transport, error) {
	const off = ", so the terminal and file tools are off"
	t := cfg.Terminal
	switch backend := strings.ToLower(t.Backend); backend {
	case "local":
		return nil, nil
	case "ssh":
		if strings.TrimSpace(t.SSHHost) == "" {
			return nil, errors.New("terminal.backend is ssh but terminal.ssh_host is not set" + off)
		}
		return machine.SSH{Host: strings.TrimSpace(t.SSHHost), User: t.SSHUser, Port: t.SSHPort, Key: withHome(t.SSHKey), Config: withHome(t.SSHConfig)}, nil
	case "docker", "podman":
		return containerOf(cfg, backend, dir), nil
	default:
		return nil, fmt.Errorf("terminal.backend is %q but only local, ssh, docker and podman are supported"+off, backend)
	}
}

// onThisMachine keeps this machine's files from the other tools of an agent whose commands are to run elsewhere.
func onThisMachine(cfg *config.Config) error {
	if !strings.EqualFold(cfg.Terminal.Backend, "local") {
		return fmt.Errorf("terminal.backend is %q, and this tool runs on the user's own computer, whose files it then leaves alone", cfg.Terminal.Backend)
	}
	return nil
}

func withHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return userHome() + "/" + rest
	}
	return path
}

// containerOf lets the user's own volumes take the place of ours.
func containerOf(cfg *config.Config, program, dir string) machine.Container {
	t := cfg.Terminal
	c := machine.Container{Program: cmp.Or(withHome(t.DockerProgram), program), Image: t.Image, CPUs: t.CPUs, MemoryMB: t.MemoryMB}
	for _, volume := range t.Volumes {
		c.Volumes = append(c.Volumes, withHome(volume))
	}
	add := func(source, target string) {
		if !c.Mounts(target) {
			c.Volumes = append(c.Volumes, source+":"+target)
		}
	}
	if t.MountCwd && dir != "" {
		add(dir, machine.Workspace)
	}
	if t.Persistent {
		add("hermes-"+cfg.Home.Profile+"-workspace", machine.Workspace)
		add("hermes-"+cfg.Home.Profile+"-home", "/root")
	}
	return c
}

// machineFor describes where a chat in dir runs its commands. It has no Transport if that is here.
func (e *Engine) machineFor(cfg *config.Config, dir string) (o machine.Options, err error) {
	if o.Transport, err = backendOf(cfg, dir); o.Transport == nil {
		return o, err
	}
	o.Dir, o.Vars, o.Env = cfg.Terminal.Cwd, map[string]string{}, e.toolEnv
	passed := cfg.Terminal.EnvPassthrough
	_, contained := o.Transport.(machine.Container)
	if contained {
		passed = slices.Concat(passed, cfg.Terminal.ForwardEnv)
		maps.Copy(o.Vars, cfg.Terminal.DockerEnv)
		if fsutil.Within(userHome(), o.Dir) { // left from when commands ran here
			o.Dir = "."
		}
	}
	for _, entry := range e.childEnv() {
		if name, value, _ := strings.Cut(entry, "="); slices.Contains(passed, name) {
			o.Vars[name] = value
		}
	}
	o.Vars[Nested] = "1"
	return o, nil
}

// reach connects to where a tool acts, and leaves any machine that the settings no longer name.
func (w *worker) reach(ctx context.Context, cfg *config.Config, t tool.Tool) (*approval.Elsewhere, error) {
	if !besideTerminal(t) {
		return nil, nil
	}
	m, err := w.useMachine(cfg)
	if m == nil {
		return nil, err
	}
	facts, err := m.Connect(ctx)
	return &approval.Elsewhere{Name: m.String(), Home: facts.Home}, err
}

func (w *worker) useMachine(cfg *config.Config) (*machine.Machine, error) {
	w.switching.Lock()
	defer w.switching.Unlock()
	o, err := w.machineFor(cfg, w.dir)
	identity := func(o machine.Options) string { return fmt.Sprintf("%#v %q %q", o.Transport, o.Dir, o.Vars) }
	switch now := w.shell.Machine(); {
	case err != nil:
		return nil, err
	case o.Transport == nil && now != nil:
		w.shell.Use(nil)
	case o.Transport != nil && (now == nil || identity(now.Options) != identity(o)):
		w.shell.Use(machine.New(o))
	}
	return w.shell.Machine(), nil
}

// awayFacts tells the model where its commands run, if not here. It connects to nothing, so that a chat can begin without.
func (w *worker) awayFacts(cfg *config.Config) string {
	o, _ := w.machineFor(cfg, w.dir) // with an error there are no such tools
	switch t := o.Transport.(type) {
	case machine.SSH:
		return fmt.Sprintf("%s, over SSH, starting in %q", t, machine.Facts{Home: "~"}.Abs("~", o.Dir))
	case machine.Container:
		text := fmt.Sprintf("%s, starting in %q. It is removed when this chat closes", t, machine.Facts{Home: "~"}.Abs(machine.Workspace, o.Dir))
		if len(t.Volumes) > 0 {
			text += fmt.Sprintf(", all but its volumes %q", t.Volumes)
		}
		return text
	}
	return ""
}

func (w *worker) codeTool() tool.Tool {
	return code.Tool(code.Options{
		Shell: w.shell,
		Limits: func() (time.Duration, int) {
			limits := w.Settings.LastGood().CodeExecution
			return limits.Timeout, limits.MaxCalls
		},
		Check: func() error {
			cfg := w.Settings.LastGood()
			if anySelects(cfg.Agent.DisabledToolsets, tool.Tool{Name: "terminal", Toolset: "terminal"}) {
				return errors.New("a script can run commands, and the terminal is in agent.disabled_toolsets")
			}
			if away, _ := backendOf(cfg, ""); away != nil {
				return nil // only connecting would tell
			}
			return code.FindPython(w.shell)
		},
	})
}
