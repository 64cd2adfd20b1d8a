package skill

import (
	"fmt"
	"testing"
	"time"

	"hermes/backend/chat"
)

func (r rig) curate(days int, round Round) string {
	r.Helper()
	round.Now = time.Now().AddDate(0, 0, days)
	tidied, err := r.Curate(r.Context(), round)
	r.must(err)
	return fmt.Sprint(tidied.Stale, tidied.Archived)
}

func TestTheCuratorArchivesOnlyWhatTheAgentMadeAndNobodyWants(t *testing.T) {
	r := newRig(t, "")
	r.create("idle", "Text.")
	r.create("kept", "Text.")
	r.must(r.Pin(t.Context(), "kept", true))
	r.as(chat.Source{}).create("mine", "Text.")
	unasked := Round{Unasked: true}

	r.equal(r.curate(1, unasked), "[] []")
	r.equal(r.curate(90, Round{DryRun: true}), "[] [idle]")
	r.equal(r.curate(90, unasked), "[idle] []") // there is a warning first, however long it has been
	r.equal(r.curate(91, unasked), "[] []")
	_, err := r.Load(t.Context(), r.skill("idle"))
	r.must(err)
	r.equal(r.skill("idle").Usage.Stale, false)
	r.equal(r.curate(100, unasked), "[idle] []")
	r.equal(r.curate(110, unasked), "[] [idle]")
	r.equal(r.offered(), "kept mine")

	r.must(r.Restore(t.Context(), "idle"))
	r.equal(r.curate(1, Round{}), "[] []")
	r.equal(r.offered(), "idle kept mine")
}

func TestPythonHermessLedgerIsUsedInPlace(t *testing.T) {
	r := newRig(t, "")
	r.write("old/SKILL.md", text("old", "Text."))
	r.write(usageFile, `{"old": {"created_by": "agent", "use_count": 4, "last_used_at": "2020-01-02T03:04:05.678901+00:00", "theirs": [1]}}`)
	r.equal(r.curate(0, Round{DryRun: true}), "[] [old]")
	_, err := r.Load(t.Context(), r.skill("old"))
	r.must(err)
	r.has(r.read(usageFile), `"use_count": 5`, `"theirs"`)

	r.write(usageFile, "{broken")
	_, err = r.Load(t.Context(), r.skill("old"))
	r.must(err)
	_, err = r.Curate(t.Context(), Round{Now: time.Now()})
	r.fails(err, usageFile)
	r.equal(r.read(usageFile), "{broken")
}
