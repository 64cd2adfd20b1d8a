package bridge

import (
	"fmt"
	"os"
	"strings"

	"hermes/backend/config"
	"hermes/backend/pairing"
	"hermes/backend/platform"
	"hermes/backend/post"
)

// Messaging serves the page of the gateway.
type Messaging struct{ service }

// Overview is all that the page shows.
type Overview struct {
	Running bool `json:"running"`
	// Elsewhere is set if it runs in another process.
	Elsewhere bool      `json:"elsewhere"`
	InDesktop bool      `json:"inDesktop"`
	Accounts  []Account `json:"accounts"`
}

// Account is one platform, set up or not.
type Account struct {
	Standing post.Standing    `json:"standing"`
	Guide    []string         `json:"guide"`
	Fields   []AccountField   `json:"fields"`
	UserHint string           `json:"userHint"`
	Allowed  string           `json:"allowed"`
	Home     string           `json:"home"`
	People   []pairing.Person `json:"people"`
}

// AccountField is a platform.Field. The Value of a secret is left out.
type AccountField struct {
	Key      string `json:"key"`
	Label    string `json:"label"`
	Secret   bool   `json:"secret"`
	Optional bool   `json:"optional"`
	Set      bool   `json:"set"`
	Value    string `json:"value"`
}

// Overview returns it.
func (m *Messaging) Overview() (Overview, error) {
	cfg := m.engine.Settings.LastGood()
	status, err := post.ReadStatus(cfg, m.engine.Store)
	if err != nil {
		return Overview{}, err
	}
	o := Overview{Running: status.Running, Elsewhere: status.PID != 0 && status.PID != os.Getpid(), InDesktop: cfg.Gateway.InDesktop}
	for i, kind := range post.Kinds() {
		settings := cfg.Platform(kind.Name)
		people, err := m.book().People(kind.Name)
		if err != nil {
			return o, err
		}
		a := Account{
			Standing: status.Platforms[i], Guide: kind.Guide, UserHint: kind.UserHint, Home: settings.Home(),
			Allowed: strings.Join(settings.List(post.AllowedUsers), ", "), People: append([]pairing.Person{}, people...),
		}
		for _, f := range kind.Fields {
			field := AccountField{Key: f.Key, Label: f.Label, Secret: f.Secret, Optional: f.Optional, Set: settings.Get(f.Key) != ""}
			if !f.Secret {
				field.Value = settings.Get(f.Key)
			}
			a.Fields = append(a.Fields, field)
		}
		o.Accounts = append(o.Accounts, a)
	}
	return o, nil
}

func (m *Messaging) book() pairing.Book { return pairing.Book{Home: m.engine.Home} }

// change makes one to a platform, and tells the windows.
func (m *Messaging) change(name string, do func(platform.Kind) error) error {
	kind, err := post.KindOf(name)
	if err != nil {
		return err
	}
	defer m.engine.Announce()
	return do(kind)
}

// SetUp tries the values of a platform's fields, and saves them if they work.
func (m *Messaging) SetUp(name string, values map[string]string) error {
	return m.change(name, func(kind platform.Kind) error {
		_, err := m.engine.SetUpPlatform(m.ctx, kind, values)
		return err
	})
}

// Switch turns a platform on or off.
func (m *Messaging) Switch(name string, on bool) error {
	return m.change(name, func(kind platform.Kind) error { return post.Switch(m.engine.Settings.LastGood(), kind, on) })
}

// Allow replaces a platform's allowlist.
func (m *Messaging) Allow(name, ids string) error {
	return m.change(name, func(kind platform.Kind) error { return post.Allow(m.engine.Settings.LastGood(), kind, ids) })
}

// Settle lets in someone who has asked, or drops their request.
func (m *Messaging) Settle(name, request string, admit bool) error {
	return m.change(name, func(platform.Kind) (err error) {
		if admit {
			_, err = m.book().Approve(name, request)
		} else {
			_, err = m.book().Dismiss(name, request)
		}
		return err
	})
}

// Revoke shuts someone out again. Its error says where they are still let in.
func (m *Messaging) Revoke(name, id string) error {
	return m.change(name, func(platform.Kind) error {
		err := m.book().Revoke(name, id)
		if but := pairing.OpenGroups(m.engine.Settings.LastGood().Platform(name)); err == nil && but != "" {
			return fmt.Errorf("%s is shut out of direct chats. %s", id, but)
		}
		return err
	})
}

// RunHere sets gateway.in_desktop.
func (m *Messaging) RunHere(on bool) error {
	defer m.engine.Announce()
	return config.Set(m.engine.Home, config.Setting{Key: "gateway.in_desktop", Value: on})
}
