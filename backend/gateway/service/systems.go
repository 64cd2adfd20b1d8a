package service

import (
	"encoding/xml"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

func (s Service) systemd(configDir string) plan {
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%", "\n", `\n`)
	words := make([]string, len(s.command))
	for i, word := range s.command {
		if words[i] = `"` + quote.Replace(word) + `"`; i > 0 { // variables are not expanded in the program's path
			words[i] = strings.ReplaceAll(words[i], "$", "$$")
		}
	}
	unit := s.name + ".service"
	ctl := func(words ...string) []string { return append([]string{"systemctl", "--user"}, words...) }
	return plan{
		file: filepath.Join(configDir, "systemd", "user", unit),
		content: fmt.Appendf(nil, `[Unit]
Description=Hermes gateway

[Service]
ExecStart=%s
Environment="PATH=%s"
Restart=always
RestartSec=10
KillMode=mixed

[Install]
WantedBy=default.target
`, strings.Join(words, " "), quote.Replace(os.Getenv("PATH"))),
		stop: [][]string{ctl("stop", unit)}, remove: [][]string{ctl("disable", unit)},
		start:  [][]string{ctl("daemon-reload"), ctl("enable", "--now", unit)},
		advice: "On a server, `loginctl enable-linger` keeps it running while you are logged out.",
	}
}

func escape(text string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(text)) // writing to memory cannot fail
	return b.String()
}

func (s Service) launchd(u *user.User) plan {
	var arguments strings.Builder
	for _, word := range s.command {
		arguments.WriteString("<string>" + escape(word) + "</string>")
	}
	file, domain := filepath.Join(u.HomeDir, "Library", "LaunchAgents", s.name+".plist"), "gui/"+u.Uid
	return plan{
		file: file,
		content: fmt.Appendf(nil, xml.Header+`<plist version="1.0"><dict>
<key>Label</key><string>%s</string>
<key>ProgramArguments</key><array>%s</array>
<key>WorkingDirectory</key><string>%s</string>
<key>EnvironmentVariables</key><dict><key>PATH</key><string>%s</string></dict>
<key>StandardErrorPath</key><string>%s</string>
<key>RunAtLoad</key><true/>
<key>KeepAlive</key><true/>
</dict></plist>
`, s.name, &arguments, escape(u.HomeDir), escape(os.Getenv("PATH")), escape(s.home.Path("logs", "gateway.log"))),
		stop:   [][]string{{"launchctl", "bootout", domain + "/" + s.name}},
		start:  [][]string{{"launchctl", "bootstrap", domain, file}},
		advice: "It runs while you are logged in.",
	}
}

// taskScheduler takes a file, since on its command line only an administrator can ask for a start at login.
func (s Service) taskScheduler(u *user.User) plan {
	var arguments []string
	for _, word := range s.command[1:] { // no path has a quote in it, but one may end in a backslash
		if strings.HasSuffix(word, `\`) {
			word += `\`
		}
		arguments = append(arguments, `"`+word+`"`)
	}
	text := fmt.Sprintf(`<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
<Triggers><LogonTrigger><UserId>%s</UserId></LogonTrigger></Triggers>
<Principals><Principal id="User"><UserId>%[1]s</UserId><LogonType>InteractiveToken</LogonType></Principal></Principals>
<Settings>
<DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
<StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
<ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
<RestartOnFailure><Interval>PT1M</Interval><Count>255</Count></RestartOnFailure>
</Settings>
<Actions Context="User"><Exec><Command>%s</Command><Arguments>%s</Arguments><WorkingDirectory>%s</WorkingDirectory></Exec></Actions>
</Task>
`, escape(u.Username), escape(s.command[0]), escape(strings.Join(arguments, " ")), escape(u.HomeDir))
	content, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text)) // any text encodes
	file := s.home.Path("run", s.name+".xml")
	task := func(verb string, more ...string) []string {
		return append([]string{"schtasks", verb, "/TN", s.name}, more...)
	}
	return plan{
		file: file, content: content,
		stop: [][]string{task("/End")}, remove: [][]string{task("/Delete", "/F")},
		start:  [][]string{task("/Create", "/F", "/XML", file), task("/Run")},
		advice: "It runs while you are logged in.",
	}
}
