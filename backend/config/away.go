package config

import "time"

// Away holds the settings of the terminal backends ssh and docker.
type Away struct {
	SSHHost   string `yaml:"ssh_host"`
	SSHUser   string `yaml:"ssh_user"`
	SSHPort   int    `yaml:"ssh_port"`
	SSHKey    string `yaml:"ssh_key"`
	SSHConfig string `yaml:"ssh_config"`

	DockerProgram string            `yaml:"docker_binary"`
	Image         string            `yaml:"docker_image"`
	Volumes       []string          `yaml:"docker_volumes"`
	MountCwd      bool              `yaml:"docker_mount_cwd_to_workspace"`
	DockerEnv     map[string]string `yaml:"docker_env"`
	ForwardEnv    []string          `yaml:"docker_forward_env"`
	CPUs          float64           `yaml:"container_cpu"`
	MemoryMB      int               `yaml:"container_memory"`
	Persistent    bool              `yaml:"container_persistent"`
}

// CodeExecution holds the limits of a script.
type CodeExecution struct {
	Timeout  time.Duration `yaml:"timeout"`
	MaxCalls int           `yaml:"max_tool_calls"`
}

func sshFields() []Field {
	return []Field{{
		Key: "terminal.ssh_host", Type: Text, variable: "TERMINAL_SSH_HOST", Label: "SSH host", Blank: "None",
		Help: "An address, or a Host of your ssh config. Logging in must need no question.",
	}, {
		Key: "terminal.ssh_user", Type: Text, variable: "TERMINAL_SSH_USER", Label: "SSH user", Blank: "As your ssh config says",
		Help: "Whose rights the agent has there.",
	}, {
		Key: "terminal.ssh_port", Type: Count, Min: 1, Max: 65535, variable: "TERMINAL_SSH_PORT", Label: "SSH port", Blank: "Automatic",
		Help: "Automatic is what your ssh config says, or else 22.",
	}, {
		Key: "terminal.ssh_key", Type: Text, variable: "TERMINAL_SSH_KEY", Label: "SSH key file", Blank: "Those of ssh-agent",
		Help: "The path of a private key. One with a passphrase must be in ssh-agent.",
	}, {
		Key: "terminal.ssh_config", Type: Text, Label: "SSH config file", Blank: "~/.ssh/config",
		Help: "Read in place of the usual one.",
	}}
}

func containerFields() []Field {
	return []Field{{
		Key: "terminal.docker_image", Type: Text, Default: "python:3", variable: "TERMINAL_DOCKER_IMAGE", Label: "Image",
		Help: "Each chat gets a container of it. It needs a shell, and Python for scripts.",
	}, {
		Key: "terminal.docker_mount_cwd_to_workspace", Type: Switch, Default: false, Label: "Share the chat's folder",
		Help: "The container gets it as /workspace, and can change it.",
	}, {
		Key: "terminal.container_persistent", Type: Switch, Default: true, Label: "Keep the container's files",
		Help: "/workspace and /root are volumes, which this profile's chats share.",
	}, {
		Key: "terminal.docker_volumes", Type: List, Label: "More volumes", Blank: "~/data:/data:ro",
		Help: "Each as for docker run -v.",
	}, {
		Key: "terminal.docker_forward_env", Type: List, Label: "Variables for the container", Blank: "GH_TOKEN",
		Help: "Those of yours that its commands get. Model keys never pass.",
	}, {
		Key: "terminal.container_cpu", Type: Number, Default: 1, Max: 1024, Label: "Processors",
		Help: "How many the container may keep busy. 0 lifts the limit.",
	}, {
		Key: "terminal.container_memory", Type: Count, Default: 5120, Max: 10_000_000, Unit: "MB", Label: "Memory for the container",
		Help: "0 lifts the limit.",
	}, {
		Key: "terminal.docker_binary", Type: Text, variable: "HERMES_DOCKER_BINARY", Label: "Container program", Blank: "docker, or else podman",
		Help: "Its name or path.",
	}}
}

func scriptFields() []Field {
	return []Field{{
		Key: "code_execution.timeout", Type: Seconds, Default: 300, Min: 1, Max: day, Label: "Script time limit",
		Help: "For a Python script of the agent's. Waiting for your approval does not count.",
	}, {
		Key: "code_execution.max_tool_calls", Type: Count, Default: 50, Max: 100_000, Label: "Tool calls in one script",
		Help: "Each is approved as the agent's own are.",
	}}
}

func hookFields() []Field {
	return []Field{{
		Key: "hooks_auto_accept", Type: Switch, Default: false, Label: "Run new hooks without asking",
		Help: "Hooks are your own programs, listed in config.yaml, that run at points of a turn. /hooks shows them.",
	}}
}
