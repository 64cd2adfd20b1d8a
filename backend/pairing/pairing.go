// Package pairing lets the owner admit a stranger who has written to the bot, by a code that the bot gave them.
// Its files are Python Hermes's.
package pairing

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"hermes/backend/config"
)

const (
	alphabet   = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"
	codeLength = 8
	// These are in seconds.
	validFor, askEvery, lockFor = 3600, 600, 3600

	maxPending, maxWrong = 3, 5
)

// Book is a profile's record of who has asked and who was admitted.
type Book struct{ Home config.Home }

// Person has asked, or was admitted.
type Person struct {
	Platform string `json:"platform"`
	ID       string `json:"id"`
	Name     string `json:"name"`
	// Request is set while they wait. Approve takes it in place of their code.
	Request string `json:"request,omitempty"`
	// Time is when they asked or were admitted, in Unix milliseconds.
	Time int64 `json:"time"`
}

type admission struct {
	Name string  `json:"user_name"`
	At   float64 `json:"approved_at"`
}

type request struct {
	Hash string  `json:"hash"`
	Salt string  `json:"salt"`
	ID   string  `json:"user_id"`
	Name string  `json:"user_name"`
	At   float64 `json:"created_at"`
}

func now() float64 { return float64(time.Now().UnixMilli()) / 1000 }

func (r request) hashOf(code string) string {
	salt, _ := hex.DecodeString(r.Salt)
	sum := sha256.Sum256(append(salt, code...))
	return hex.EncodeToString(sum[:])
}

func random(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.Read(data) // never fails
	return data
}

// Admitted reports whether any of a user's ids has been approved.
func (b Book) Admitted(platform string, ids ...string) (bool, error) {
	approved, err := read[admission](b, approvedFile(platform))
	return slices.ContainsFunc(ids, func(id string) bool { _, ok := approved[id]; return ok && id != "" }), err
}

// Request returns a new code for a user. That is empty if they, or too many others, have asked lately.
func (b Book) Request(platform, id, name string) (code string, err error) {
	err = b.edit(platform, func(p *page) error {
		key := platform + ":" + id
		maps.DeleteFunc(p.pending, func(_ string, r request) bool { return r.ID == id && now()-p.limits[key] >= askEvery })
		if now()-p.limits[key] < askEvery || len(p.pending) >= maxPending || now() < p.limits["_lockout:"+platform] {
			return errUnchanged
		}
		for _, n := range random(codeLength) {
			code += string(alphabet[int(n)%len(alphabet)])
		}
		r := request{Salt: hex.EncodeToString(random(16)), ID: id, Name: name, At: now()}
		r.Hash = r.hashOf(code)
		p.pending[hex.EncodeToString(random(8))], p.limits[key] = r, now()
		return nil
	})
	return code, err
}

// Approve admits whoever has a code, or a Person's Request.
func (b Book) Approve(platform, code string) (who Person, err error) {
	var refusal error
	code = strings.TrimSpace(code)
	err = b.edit(platform, func(p *page) error {
		failures, lockout := "_failures:"+platform, "_lockout:"+platform
		if left := p.limits[lockout] - now(); left > 0 {
			return fmt.Errorf("after %d wrong codes, pairing on %s is locked for %.0f minutes more", maxWrong, platform, left/60+0.5)
		}
		for key, r := range p.pending {
			if key == strings.ToLower(code) || r.hashOf(strings.ToUpper(code)) == r.Hash {
				delete(p.pending, key)
				delete(p.limits, failures)
				p.approved[r.ID], who = admission{r.Name, now()}, Person{Platform: platform, ID: r.ID, Name: r.Name}
				return nil
			}
		}
		if p.limits[failures]++; p.limits[failures] >= maxWrong {
			p.limits[failures], p.limits[lockout] = 0, now()+lockFor
		}
		refusal = fmt.Errorf("nobody on %s waits with that code; one lasts an hour", platform)
		return nil
	})
	if err = cmp.Or(err, refusal); err != nil {
		return who, err
	}
	return who, b.list(platform, who.ID)
}

// Revoke takes a user's admission back. It fails, having done what it can, if some setting still lets them in.
func (b Book) Revoke(platform, id string) error {
	var known bool
	err := b.edit(platform, func(p *page) error {
		before := len(p.approved)
		maps.DeleteFunc(p.approved, func(have string, _ admission) bool { return same(platform, have, id) })
		known = len(p.approved) < before
		return nil
	})
	listed, unwritten := b.unlist(platform, id)
	if err = cmp.Or(errors.Join(err, unwritten), b.checkShutOut(platform, id)); err == nil && !known && !listed {
		return fmt.Errorf("%s was not approved on %s", id, platform)
	}
	return err
}

// Dismiss drops one request or, if that is empty, all of a platform's. It returns how many.
func (b Book) Dismiss(platform, key string) (n int, err error) {
	err = b.edit(platform, func(p *page) error {
		n = len(p.pending)
		maps.DeleteFunc(p.pending, func(have string, _ request) bool { return key == "" || have == key })
		if n -= len(p.pending); n == 0 {
			return errUnchanged
		}
		return nil
	})
	return n, err
}

// People returns those who wait and those who were admitted, latest first.
func (b Book) People(platform string) (people []Person, err error) {
	p, err := b.page(platform)
	for key, r := range p.pending {
		people = append(people, Person{platform, r.ID, r.Name, key, int64(r.At * 1000)})
	}
	for id, a := range p.approved {
		people = append(people, Person{platform, id, a.Name, "", int64(a.At * 1000)})
	}
	slices.SortFunc(people, func(a, b Person) int { return cmp.Or(cmp.Compare(b.Time, a.Time), strings.Compare(a.ID, b.ID)) })
	return people, err
}
