package terminal

import "testing"

func TestAReportFromGitBashKeepsEveryCharacter(t *testing.T) {
	dir, env, ok := parseReport("C:/项目\n\x00declare -x G=$'héllo \xe4\xb8\\226\xe7\\225\\214'\n\x00")
	if !ok || dir != "C:/项目" || env["G"] != "héllo 世界" {
		t.Errorf("got %q, %q, %v", dir, env, ok)
	}
}
