package e2e

import (
	"strings"
	"testing"
)

func TestDashboardStaysOnThisMachineUnlessTold(t *testing.T) {
	u := newUser(t)
	for _, host := range []string{"0.0.0.0", "::", "", "box.test"} {
		u.has(u.run(2, "dashboard", "--no-open", "--port", "0", "--host", host).stderr, "--insecure")
	}
}

func TestDashboardKeepsAGivenToken(t *testing.T) {
	u := newUser(t)
	u.write("~/.hermes/.env", "HERMES_DASHBOARD_TOKEN=guessable\n")
	u.has(u.run(1, "dashboard", "--no-open", "--port", "0").stderr, "HERMES_DASHBOARD_TOKEN", "20 to 200")

	token := strings.Repeat("k3y-", 8)
	u.write("~/.hermes/.env", "HERMES_DASHBOARD_TOKEN="+token+"\r\n")
	p := u.start("dashboard", "--no-open", "--port", "0")
	u.until("it prints its address", func() bool { return strings.HasSuffix(p.stdout.String(), "/?token="+token+"\n") })

	// Whoever has the token can approve anything, so the agent must not.
	u.lacks(u.resultOf(shell("env")), token)
}
