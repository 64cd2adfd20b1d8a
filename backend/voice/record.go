package voice

import (
	"cmp"
	"context"
	"time"

	"hermes/backend/voice/pcm"
)

const (
	// firstWordWithin is how long a recording waits for speech to begin.
	firstWordWithin = 6 * time.Second
	// margin is kept on both sides of speech, whose consonants the voice band misses.
	margin = 400 * time.Millisecond
	// reach is how long before a wake the request may have begun, since a detector needs to hear past the phrase.
	reach = 400 * time.Millisecond
	// shortestWord tells speech from a knock.
	shortestWord = 150 * time.Millisecond
	// faintest is the least loudness of speech, however quiet the room.
	faintest = 30
)

// An utterance gathers frames, and notes where the speech in them lies. Its positions are counted in samples.
type utterance struct {
	samples []int16
	// first and last bound the speech, and voiced is how much of that was loud.
	first, last, voiced int
	energy              float64
	// addressed is the loudness of the wake word, if that has just ended. What follows at once is as
	// loud if it is speech, and may then be as short as "stop".
	addressed float64
}

// A tail is what a recording hears of the wake word. It ends at the first dip in loudness.
type tail struct {
	// wake is the position at which the wake word was noticed, or now once the tail is over.
	wake    int
	loudest float64
}

// pass gives a frame to an utterance, unless it is surely the wake word's.
func (t *tail) pass(f frame, u *utterance) {
	switch t.loudest = max(t.loudest, f.voice); {
	case t.wake == now || f.end > t.wake+pcm.Count(reach/2):
		u.add(f, true)
	case f.voice < max(faintest, 2.5*f.floor, t.loudest/5):
		t.wake, *u = now, utterance{addressed: t.loudest}
		u.add(f, false)
	case f.end > t.wake-pcm.Count(reach/2):
		u.add(f, false)
	}
}

// add takes a frame, which may count as speech only if listening is set.
func (u *utterance) add(f frame, listening bool) {
	start := len(u.samples)
	u.samples = append(u.samples, f.samples...)
	if u.atOnce(start) && !u.begun() && f.voice < u.addressed/6 {
		return
	}
	// Once somebody speaks, a television across the room no longer counts.
	if !listening || f.voice < max(faintest, 2.5*f.floor, u.energy/float64(max(1, u.voiced))/8) {
		return
	}
	if !u.begun() && (u.voiced == 0 || start-u.last > pcm.Count(margin)) {
		u.first, u.voiced, u.energy = start, 0, 0
	}
	u.last, u.voiced = len(u.samples), u.voiced+len(f.samples)
	u.energy += f.voice * float64(len(f.samples))
}

func (u *utterance) begun() bool {
	return u.voiced >= pcm.Count(shortestWord) || u.voiced > 0 && u.atOnce(u.first)
}

func (u *utterance) atOnce(position int) bool {
	return u.addressed > 0 && position < pcm.Count(2*margin)
}

func (u *utterance) over(pause time.Duration) bool {
	if !u.begun() {
		return len(u.samples) > pcm.Count(firstWordWithin)
	}
	return len(u.samples)-u.last >= pcm.Count(pause)
}

// speech is empty if there was none, since recognisers make up words for silence.
// Where the user marks both ends, it is kept whole: they know better where their words lie.
func (u *utterance) speech(whole bool) pcm.Clip {
	switch {
	case !u.begun():
		return pcm.Clip{Rate: pcm.Rate}
	case whole:
		return pcm.Clip{Rate: pcm.Rate, Samples: u.samples}
	}
	return pcm.Clip{Rate: pcm.Rate, Samples: u.samples[max(0, u.first-pcm.Count(margin)):min(len(u.samples), u.last+pcm.Count(margin))]}
}

// A cue says when a recording begins and ends.
type cue struct {
	// from is now, or the position at which the wake word was noticed.
	from int
	// pause ends it. With none, only the user does.
	pause time.Duration
}

// record returns what is said next.
func (v *Voice) record(ctx context.Context, t *task, c cue) (pcm.Clip, error) {
	cfg := v.config().Voice
	limit, start := pcm.Count(min(cmp.Or(cfg.MaxRecording, time.Hour), 10*time.Minute)), c.from
	if start != now {
		start = max(0, start-pcm.Count(reach))
	}
	u, wakeWord := utterance{}, tail{wake: c.from}
	for f, err := range v.mic.listen(ctx, cfg.InputDevice, start) {
		if err != nil && !u.begun() {
			return pcm.Clip{}, err
		} else if err != nil {
			break // what was said before it failed is not lost
		}
		v.enter(Recording)
		wakeWord.pass(f, &u)
		if t.finished.Swap(false) { // the end of the last word is still on its way
			limit = min(limit, len(u.samples)+pcm.Count(margin))
		}
		if len(u.samples) >= limit || c.pause > 0 && u.over(c.pause) {
			break
		}
	}
	return u.speech(c.pause == 0), ctx.Err()
}

// pause is the one that ends a request.
func (v *Voice) pause() time.Duration { return max(margin, v.config().Voice.Silence) }

// hear returns the words that are said next, if there are any.
func (v *Voice) hear(ctx context.Context, t *task, c cue) (string, error) {
	recogniser, err := v.Speech().Recogniser()
	if err != nil {
		return "", err
	}
	clip, err := v.record(ctx, t, c)
	if err != nil {
		return "", err
	}
	if c.pause == 0 {
		clip.Samples = append(t.overtaken, clip.Samples...)
		t.untranscribed = clip.Samples
	}
	if len(clip.Samples) == 0 {
		return "", nil
	}
	v.enter(Transcribing)
	text, err := recogniser.Transcribe(ctx, clip)
	if err == nil {
		t.untranscribed = nil
	}
	return text, err
}
