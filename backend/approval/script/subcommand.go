package script

const composeValued = "-f -p --file --project-name --project-directory --profile --env-file"

// globalOptions has the options with values that may precede a program's subcommand.
var globalOptions = map[string]string{
	"docker":         "-H -c -l --host --context --config --log-level",
	"docker-compose": "-H --host --context " + composeValued,
	"git":            "-C -c --git-dir --work-tree --namespace",
	"hermes":         "-p -m -t -q -r -z --profile --model --provider --toolsets --query --query-file --image --resume --max-turns --source --older-than -o --output --name",
	"kubectl":        "-n -s --namespace --context --kubeconfig",
	"podman":         "-c --connection --url --root",
	"systemctl":      "-H -M -t -p -s --host --machine",
	"tmux":           "-L -S -f",
}

// GlobalOptions lists the options with values that may precede the call's subcommand.
func (c *Call) GlobalOptions() string { return globalOptions[c.Name] }

// Subcommand returns the arguments from the subcommand on, without the options
// before it. Each of Docker's commands gets one spelling.
func (c *Call) Subcommand() []string {
	valued, ok := globalOptions[c.Name]
	if !ok {
		return c.Args
	}
	args := Leading(c.Args, valued).Operands
	switch {
	case c.Name == "docker-compose":
		return append([]string{"compose"}, args...)
	case len(args) == 0 || !Among(c.Name, "docker podman"):
	case args[0] == "container":
		return args[1:]
	case args[0] == "compose":
		return append([]string{"compose"}, Leading(args[1:], composeValued).Operands...)
	}
	return args
}
