package remote

import (
	"strings"
	"testing"
)

const token = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

func TestTidyTakesAddressesAsTheyArePasted(t *testing.T) {
	saved := Target{"http://box:9119", "me@box", token + "-saved"}
	for typed, want := range map[Target]Target{
		{URL: " http://127.0.0.1:9119/?token=" + token + "\r\n"}: {"http://127.0.0.1:9119", "", token},
		{URL: "HTTPS://box/hermes/#x", Token: " " + token}:       {"https://box/hermes", "", token},
		{URL: "[::1]:9119", Token: token}:                        {"http://[::1]:9119", "", token},
		{URL: "box:9119/", SSH: "me@box "}:                       saved,
	} {
		if got, err := typed.Tidy(saved); got != want || err != nil {
			t.Errorf("%q became %q, %v", typed, got, err)
		}
	}
	for typed, want := range map[Target]string{
		{URL: "", Token: token}:                              "should look like http",
		{URL: "file:///etc", Token: token}:                   "should look like http",
		{URL: "http://me:pw@box", Token: token}:              "should look like http",
		{URL: "box", SSH: "-oProxyCommand=x", Token: token}:  "SSH host",
		{URL: "box", SSH: "me@box -p 22", Token: token}:      "SSH host",
		{URL: "box", Token: "short"}:                         "20 to 200",
		{URL: "box", Token: token + "\r\nHeader: x" + token}: "20 to 200",
		// The saved token goes to no other machine.
		{URL: "other:9119", SSH: "me@box"}: "token is missing",
		{URL: "box:9119"}:                  "token is missing",
	} {
		if _, err := typed.Tidy(saved); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", typed, err, want)
		}
	}
}
