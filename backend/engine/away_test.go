package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/setup/doctor"
	"hermes/e2e/farside"
)

func sshSection(server *farside.SSH) string {
	return fmt.Sprintf("terminal: {backend: ssh, ssh_host: box, ssh_config: %q, cwd: '~'}\napprovals: {mode: manual}", server.Config)
}

// resultOfCall runs a turn of one call, and returns what the model got for it.
func (u *user) resultOfCall(c step) string {
	u.Helper()
	u.turn("go", c, say("done"))
	return u.lastRequest().Last().Text
}

// decline starts a turn of one call, refuses what it asks, and returns the question.
func (u *user) decline(c step) chat.Approval {
	u.Helper()
	u.start("go", c, say("done"))
	asked := u.reply(chat.Deny)
	u.idle()
	return asked
}

func (u *user) reply(choice chat.Choice) chat.Approval {
	u.Helper()
	q := u.question()
	u.must(u.chat.Answer(q.ID, chat.Answer{Choice: choice}))
	return *q.Approval
}

func TestNothingOfThisMachinePassesForTheOthers(t *testing.T) {
	u := newUser(t, "")
	server := farside.StartSSH(t)
	u.write("AGENTS.md", "Rule of this machine.")
	u.has(u.resultOfCall(run("pwd")), u.dir)
	u.has(u.lastRequest().System, "Rule of this machine.")

	u.configure(sshSection(server))
	u.turn("hi", say("hello"))
	u.equal(server.Logins(), 0)
	u.has(u.lastRequest().System, `act on box, over SSH, starting in "~"`)
	u.lacks(u.lastRequest().System, "Rule of this machine.", "Working folder")

	before, err := u.engine.Checkpoints.records(u.chat.ID())
	u.must(err)
	state := u.turn("go", call("write_file", args{"path": "notes.txt", "content": "far"}), run("cat ~/notes.txt; echo $HERMES_NESTED$HERMES_HOME"), say("done"))
	u.has(u.lastRequest().Last().Text, `"far1"`)
	u.equal(state.Messages[len(state.Messages)-2].Details.Machine, "box")
	after, err := u.engine.Checkpoints.records(u.chat.ID())
	u.must(err)
	u.equal(len(after), len(before))

	u.turn("What is in @notes.txt ?", say("A colour."))
	u.has(u.lastRequest().Last().Text, "colour: red")

	u.configure("")
	u.has(u.resultOfCall(call("read_file", args{"path": "notes.txt"})), "colour: red")
}

func TestTheOtherMachinesSecretsAreGuarded(t *testing.T) {
	u := newUser(t, "")
	server := farside.StartSSH(t)
	u.configure(sshSection(server))
	u.must(os.Mkdir(server.Home+"/.ssh", 0o700))
	u.must(os.WriteFile(server.Home+"/.ssh/id_far", []byte("private"), 0o600))
	u.must(os.Symlink(".ssh/id_far", server.Home+"/innocent"))
	for _, c := range []step{run("cat ~/.ssh/id_far"), call("read_file", args{"path": "innocent"})} {
		asked := u.decline(c)
		u.has(fmt.Sprint(asked.Reasons, asked.Dir), "private SSH key", "box")
	}
	u.has(u.resultOfCall(call("search_files", args{"pattern": "private", "path": ".ssh"})), `"total_count":0`)
}

func TestAnUnreachableBackendRunsNothingHere(t *testing.T) {
	u := newUser(t, "")
	server := farside.StartSSH(t)
	u.must(os.WriteFile(server.KnownHosts, nil, 0o600))
	u.configure(sshSection(server))
	for _, c := range []step{run("touch made"), call("write_file", args{"path": "made", "content": ""}), python("open('made', 'w')")} {
		u.has(u.resultOfCall(c), "cannot reach box", "Host key verification failed", "`ssh box` must log in")
	}
	_, err := os.Stat(filepath.Join(u.dir, "made"))
	u.equal(os.IsNotExist(err), true)

	u.configure("terminal: {backend: ssh}")
	u.has(strings.Join(u.engine.Warnings(), "\n"), "terminal.ssh_host is not set")
	u.turn("hi", say("hello"))
	u.lacks(strings.Join(u.lastRequest().Tools, " ")+" ", "execute_code", "read_file", " terminal ")
}

func TestAContainerIsStartedAsTheSettingsSay(t *testing.T) {
	u := newUser(t, "")
	docker := farside.NewDocker(t)
	u.must(config.SetEnv(u.home, "OPENAI_API_KEY", "model-key"))
	u.must(config.SetEnv(u.home, "GH_TOKEN", "given"))
	u.configure(fmt.Sprintf(`terminal:
  backend: Docker
  docker_binary: %q
  docker_image: mine:1
  docker_mount_cwd_to_workspace: true
  docker_volumes: [/a:/data:ro]
  docker_env: {Mode: 7}
  docker_forward_env: [GH_TOKEN, OPENAI_API_KEY]
  container_cpu: 0.5`, docker.Program))
	u.has(u.resultOfCall(run(`echo "$Mode $GH_TOKEN [$OPENAI_API_KEY] $PWD"`)), "7 given [] "+docker.Workspace)
	log, err := os.ReadFile(docker.Log)
	u.must(err)
	u.has(string(log), "run\n--rm\n", "--cpus=0.5\n--memory=5120m\n--volume=/a:/data:ro\n--volume="+u.dir+":/workspace\n--volume=hermes-default-home:/root\nmine:1\n")
	u.lacks(string(log), "given")

	d := u.engine.doctor(nil)
	d.Quick = true
	checks := d.Run(t.Context())
	u.has(checks[slices.IndexFunc(checks, func(c doctor.Check) bool { return c.Name == "Backend" })].Detail, "a container of mine:1")
}
