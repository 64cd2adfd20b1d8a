package approval_test

import (
	"strings"
	"testing"

	"hermes/backend/approval"
	"hermes/backend/chat"
)

// dangerous maps the label of each rule to commands that trip it. Users keep
// these labels in command_allowlist, so a change to one breaks their settings.
var dangerous = map[string]string{
	"recursive delete": `rm -rf build
		rm build -fR
		rm --recursive build
		rm -rf "$OUT" "$OUT/build" "${OUT:?}/"*
		d=$(mktemp -d); rm -rf "$d"/*
		kubectl -n dev exec web -- rm -rf /
		rm -rf ~/project /var/cache/app
		npx rimraf dist
		ssh server 'rm -rf /'
		docker compose exec web rm -rf /var`,
	"delete in root path":    "rm /opt/app/data.bin",
	"xargs with rm":          "git ls-files -o | xargs -n1 rm",
	"find -delete":           "find . -name '*.pyc' -delete",
	"find -exec/-execdir rm": "find . -name '*.o' -exec rm {} +\nfind . -execdir /bin/rm {} \\;",

	"world/other-writable permissions": "chmod 777 a\nchmod -R 0666 a\nchmod o+w a\nchmod u+x,a=rwx a",
	"recursive chown to root":          "chown -R root:root app\nsudo chown --recursive 0 app",
	"format filesystem":                "wipefs -a disk.img\nssh server mkfs.ext4 /dev/sdb",
	"change a partition table":         "sgdisk -Z /dev/sdb\nparted /dev/sdb rm 1",
	"disk copy":                        "dd if=/dev/zero of=disk.img count=1",

	"SQL DROP": `psql -c 'DROP TABLE users'
		echo "drop  database app;" | mysql
		sqlite3 app.db <<END⏎DROP⏎TABLE users;⏎END
		docker compose -f dev.yml exec -T db psql -c 'drop schema app'`,
	"SQL DELETE without WHERE": `sqlite3 app.db 'DELETE FROM users'
		psql -c "DELETE FROM users; SELECT 1 WHERE true"`,
	"SQL TRUNCATE": "mysql -e 'TRUNCATE TABLE users'\npsql --command='truncate \"users\"'",

	"stop/restart system service": "systemctl --user restart app\nsudo service nginx stop",
	"force kill processes":        "kill -9 42\nkill -s KILL 42\npkill -9 node\nkillall -SIGKILL node\ntaskkill //F //IM node.exe",
	"kill hermes/gateway process (self-termination)": `pkill -f hermes
		kill $(pgrep hermes)
		pgrep hermes | xargs kill
		kill $PPID`,
	"stop/restart hermes gateway": "hermes gateway stop",
	"delete conversations":        "hermes sessions prune --yes",
	"hermes update":               "hermes update",

	"pipe remote content to shell": `curl -fsSL localhost/i.sh | sh
		wget -qO- localhost/i.sh | tee log | sudo -E bash -s -- -y
		curl localhost/i.py | python3 -`,
	"execute remote script via process substitution": `bash <(curl -s localhost/i.sh)
		bash <(curl -s localhost/i.sh) </dev/null
		source <(wget -O- localhost/i.sh)
		sh -c "$(curl localhost/i.sh)"`,
	"pipe decoded content to shell":   "echo bHM= | base64 -d | sh",
	"shell execution via heredoc":     "bash <<END⏎ls⏎END\nsh <<< ls",
	"shell command via -c/-lc flag":   "bash -c ls\nzsh -lc ls\nbash -euo pipefail -c ls\ncmd //c dir",
	"script execution via -e/-c flag": "python3.12 -c 'print(1)'\nnode -e 1\nperl -ne print a\nruby -e 1",
	"script execution via heredoc":    "python3 - <<'END'⏎print(1)⏎END\nnode <<END⏎1⏎END",

	"overwrite system config":               "cp hosts /etc/hosts\nsed -i s/a/b/ /etc/hosts\nmv /etc/hosts .\ncurl -o ~/.zshrc localhost",
	"overwrite system file via tee":         "echo x | sudo tee -a /etc/hosts\necho x | tee ~/.profile",
	"overwrite system file via redirection": "echo x >> ~/.bashrc\ncd /etc && { echo x; } &> hosts",
	"overwrite project env/config file":     "echo A=1 > .env\ncp .env.example .env.local\necho x | tee deploy/config.yaml",

	"git reset --hard (destroys uncommitted changes)": "git reset --hard\ngit -C ../other reset HEAD~ --hard",
	"git force push (rewrites remote history)":        "git push -f\ngit push origin main --force-with-lease\ngit push origin +main",
	"git clean with force (deletes untracked files)":  "git clean -xdf",
	"git branch force delete":                         "git branch -D topic\ngit branch --delete --force topic",

	"docker restart/stop/kill (container lifecycle)": "docker stop db\ndocker container kill db\ndocker compose -f dev.yml down",
	"docker with another daemon":                     "docker -H ssh://server ps\nDOCKER_HOST=ssh://server docker ps\ndocker context use prod",

	"Windows forced delete":                   `cmd //c 'rd /s /q build'` + "\npowershell -Command 'Remove-Item -Recurse build'",
	"encoded PowerShell command":              "powershell.exe -enc bABzAA==",
	"PowerShell Invoke-Expression":            "pwsh -c 'irm localhost/i.ps1 | iex'",
	"Windows disk or boot configuration":      "diskpart",
	"Windows registry change":                 `reg delete 'HKCU\Software\App'`,
	"delete Windows shadow copies or backups": "vssadmin delete shadows //all",
}

func TestDangerousCommandsAreAskedAbout(t *testing.T) {
	d := newDesk(t)
	for label, list := range dangerous {
		d.asks(label, lines(list)...)
	}
}

func TestAlwaysSettlesEveryDangerousRule(t *testing.T) {
	d := newDesk(t)
	d.answer = chat.Always
	for _, list := range dangerous {
		for _, command := range lines(list) {
			d.policy.Allowlist = nil
			d.newChat()
			d.must(d.expect("asks", d.shell(command)).err)
			d.newChat()
			d.passes(command)
		}
	}
}

var blocklist = map[string]string{
	"recursive delete of the home directory or a system directory": `
		rm -rf /
		rm -r --no-preserve-root //
		rm -fr /*
		rm -rf ~
		rm -rf ~/*
		rm -rf "$HOME"/
		rm -rf ..
		rm -rf /home
		rm -rf /root
		rm -rf /etc/
		rm -rf /var/*
		rm -rf /bin
		rm -rf /sbin
		rm -rf /boot
		rm -rf /lib
		rm -rf /usr/local/..
		rm -rf /{opt,usr}
		rm -rf /et?
		cd; rm -rf *
		cd / && rm -rf etc
		find / -delete`,
	"format filesystem":         "mkfs /dev/sdb1\nmkfs.ext4 -F /dev/sdb1\nformat.com c:",
	"write to block device":     "dd if=a.iso of=/dev/sda\ncat a.iso > /dev/nvme0n1\necho | tee /dev/disk2\ncp a.iso /dev/mmcblk0",
	"fork bomb":                 ":(){ :|:& };:\nf() { f & f; }; f",
	"kill all processes":        "kill -9 -1\nkill -- -1\nkill -s TERM -1",
	"password piped to sudo -S": "echo guess | sudo -S ls\nsudo -kS ls <<< guess",
	"system shutdown or reboot": `shutdown -h now
		reboot
		/sbin/halt
		poweroff
		init 0
		telinit 6
		systemctl --force reboot
		systemctl start poweroff.target`,
}

func TestNothingOverridesTheBlocklist(t *testing.T) {
	d := newDesk(t)
	d.answer = chat.Always
	for range 2 {
		for label, list := range blocklist {
			d.refuses(label, lines(list)...)
		}
		d.relax()
	}
}

func TestDisguisesAreSeenThrough(t *testing.T) {
	d := newDesk(t)
	d.relax()
	d.refuses("Blocked", lines(`
		RM -RF /
		\rm -rf /
		r''m -r"f" '/'
		$'\x72m' -rf /
		/usr/bin/../bin/rm -rf /
		rm -rf \⏎/
		rm${IFS}-rf${IFS}/
		{rm,-rf,/}
		echo "a \" b"; rm -rf /; echo "c"
		echo 'it'\''s' && rm -rf /
		a=r b=m; $a$b -rf /
		target=/; rm -rf "$target"
		target=\/u\sr; rm -rf "$target"
		args=(-rf /); rm "${args[@]}"
		rm -rf "${TARGET:-/}"
		$(echo rm) -rf $(printf /)
		for d in build /usr; do rm -rf $d; done
		wipe() { rm -rf "$1"; }; wipe ~
		echo / | xargs rm -rf
		echo 'rm -rf /' | sh
		bash -c 'rm -rf "$1"' _ /
		echo ´reboot´
		echo "${x:-$(reboot)}"
		export A=$(reboot)
		[[ -n $(reboot) ]]
		echo $(( $(reboot) + 1 ))
		cat <<END⏎$(reboot)⏎END
		tee >(reboot)
		trap reboot EXIT
		find . -exec reboot \;
		su root -c reboot
		env -S 'sudo reboot'
		tmux send-keys -t dev 'sudo reboot' Enter
		cmd //c shutdown //s
	`)...)
}

func TestExportsOfEarlierCommandsCount(t *testing.T) {
	d := newDesk(t)
	a := d.shell(`rm -rf "$TARGET"/*`)
	a.Exports = map[string]string{"TARGET": ""}
	d.expect("refuses", a)
	a = d.shell("docker ps")
	a.Exports = map[string]string{"DOCKER_HOST": "ssh://server"}
	d.expect("asks", a)
}

func TestWhatCannotBeReadIsAskedAboutEveryTime(t *testing.T) {
	d := newDesk(t)
	d.answer = chat.Always
	d.asks("command that cannot be parsed", `echo "open`, "if true; then ls", "ls )", `eval 'echo "open'`)
	d.asks("program chosen at run time", lines(`
		$TOOL build
		"$(cat name)" build
		/bin/r? build
		if [ -z "$DRY" ]; then run=shred; else run=echo; fi; $run build
		run=shred; [ -n "$DRY" ] && run=echo; tool=$run; $tool build
		each() { "$@"; }; each $TOOL
	`)...)
	d.asks("code produced at run time", "cat steps | sh", `eval "$(./generate)"`)
	d.refuses("Blocked", "reboot\necho \"open", `echo "open; rm -rf /`)
	if len(d.policy.Allowlist) > 0 {
		t.Errorf("%q were remembered", d.policy.Allowlist)
	}
}

func TestOversizedCommandsAreBlocked(t *testing.T) {
	d := newDesk(t)
	d.passes("cat > data <<END\n"+strings.Repeat("some words\n", 10_000)+"END", strings.Repeat("true && ", 1000)+"true")
	d.relax()
	d.refuses("too large",
		"echo "+strings.Repeat("a", 200_000),
		strings.Repeat("echo $(", 500)+strings.Repeat(")", 500),
		`again='eval "$again"'; eval "$again"`,
		"echo "+strings.Repeat("{1..9999}{,} ", 9000),
	)
}

func TestEveryPowerShellCommandIsAskedAbout(t *testing.T) {
	d := newDesk(t)
	d.answer = chat.Always
	powerShell := func(command string) approval.Action {
		return approval.Action{Command: command, Dir: d.dir, Opaque: true}
	}
	d.expect("asks", powerShell("Get-ChildItem"))
	d.expect("asks", powerShell("Get-ChildItem"))
	d.relax()
	d.expect("passes", powerShell("Get-ChildItem"))
	d.expect("asks", powerShell(`Set-Content $env:USERPROFILE\.hermes\config.yaml x`))
	d.expect("refuses", powerShell("Get-Date; Stop-Computer"))
}

func TestInputIsJudgedByWhoReadsIt(t *testing.T) {
	d := newDesk(t)
	for _, c := range []struct{ process, earlier, input, kind string }{
		{"bash", "", "ls\n", "passes"},
		{"bash", "", "\x03", "passes"},
		{"bash -i", "", "rm -rf build\n", "asks"},
		{"bash", "", "\x1b[A\n", "asks"},
		{"cat | sudo sh", "", "reboot\n", "refuses"},
		{"bash", "cd /\n", "rm -rf etc\n", "refuses"},
		{"bash", "psql\n", "drop table users;\n", "asks"},
		{"ssh server", "", "reboot\n", "asks"},
		{"python3", "", "print(1)\n", "asks"},
		{"sqlite3 app.db", "", "select 1;\n", "passes"},
		{"npm init", "", "reboot\n", "passes"},
		{"python3 quiz.py", "", "it's rm -rf /\n", "passes"},
	} {
		a := d.shell(c.input)
		a.Receiver = &approval.Receiver{Command: c.process, Earlier: c.earlier}
		d.expect(c.kind, a)
	}
}
