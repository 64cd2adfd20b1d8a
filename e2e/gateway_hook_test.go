//go:build unix

package e2e

import (
	"strings"
	"testing"
)

func TestAHookDropsAndRewritesTheGatewaysMessages(t *testing.T) {
	u := newUser(t)
	u.write("gate.sh", `input=$(cat); echo "$input" >>seen.log
case $input in
*spam*) echo '{"action": "skip", "reason": "advertising"}' ;;
*broken*) exit 1 ;;
*colour*) echo '{"action": "rewrite", "text": "color"}' ;;
*'who am i'*) echo '{"action": "rewrite", "text": "/whoami"}' ;;
esac`)
	u.write("seen.log", "")
	p := u.phone("hooks:\n  pre_gateway_dispatch: [{command: sh gate.sh, fail_closed: true}]\n  pre_verify: [{command: check.sh}]\n")
	p.has(p.gateway.stderr.String(), "pre_verify hook `check.sh` does not run", "pre_gateway_dispatch hook `sh gate.sh` is skipped until you agree")
	p.exchange(owner, "early spam", "Heard early spam")
	p.equal(p.read("seen.log"), "")

	p.run(0, "hooks", "approve", "all")
	p.exchange("99", "a stranger", "pairing approve")
	p.says(owner, "spam")
	p.says(owner, "broken")
	p.exchange(owner, "colour", "Heard color")
	p.exchange(owner, "who am i", "Your id")
	p.exchange(owner, "plain", "Heard plain")
	p.lacks(p.transcript(owner), "Heard spam", "Heard broken")
	seen := p.read("seen.log")
	p.equal(strings.Count(seen, "\n"), 5)
	p.has(seen, `"chat_type":"dm"`, `"platform":"telegram"`, `"text":"spam"`, `"user_id":"`+owner)
}
