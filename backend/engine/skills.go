package engine

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"hermes/backend/chat"
	"hermes/backend/command"
	"hermes/backend/memory"
	"hermes/backend/prompt"
	"hermes/backend/skill"
	"hermes/backend/skill/hub"
	"hermes/backend/tool"
	"hermes/backend/tools/skills"
)

// Skills returns the profile's, with those of the project that dir is in. Changes to them are the user's.
func (e *Engine) Skills(dir string) skill.Library {
	cfg, catalog := e.Settings.LastGood(), sync.OnceValue(e.Catalog)
	l := skill.Library{
		Config: cfg, Store: e.Store, Cache: &e.skills, Platform: e.options.Surface.Name,
		Screen: func(text string) error { return memory.Screen(text, e.secrets.Mask) },
		Has: func(name string) bool {
			if name == "web" { // by which skills mean searching, and some stand in for that
				name = "web_search"
			}
			return slices.ContainsFunc(catalog(), func(t tool.Tool) bool {
				return (name == t.Name || name == t.Toolset || slices.Contains(t.Aliases, name)) && e.unavailable(cfg, t) == nil
			})
		},
	}
	if _, ok := cfg.Skills.PlatformDisabled[l.Platform]; !ok {
		l.Platform = "cli"
	}
	if dir != "" {
		l.Project = prompt.FindProject(dir).Root
	}
	return l
}

// Hub fetches skills for someone who works in dir.
func (e *Engine) Hub(dir string) hub.Hub {
	return hub.Hub{Home: e.Home, Dir: dir, Env: func() []string { return append(e.childEnv(), "PATH="+e.loginPath()) }}
}

func (w *worker) library(teacher string) skill.Library {
	c := w.session.State().Chat
	l := w.Skills(c.Dir)
	l.Source = chat.Source{Chat: c.ID, Teacher: teacher}
	return l
}

func (w *worker) skillTools(teacher string) []tool.Tool {
	return skills.Tools(skills.Options{Library: func() skill.Library { return w.library(teacher) }, Changed: w.Announce})
}

// skillFacts are for a system prompt: the index, and the skills that were asked for at the start.
func (m *model) skillFacts() (index, loaded string) {
	library := m.library("")
	if m.offers("skill_view") {
		index = skill.Index(library.Offered())
	}
	if m.opts().Skills != nil && !m.opts().NoRules {
		loaded = instructions(m.ctx, library, m.opts().Skills)
	}
	return index, loaded
}

func instructions(ctx context.Context, library skill.Library, names []string) string {
	text, err := library.Instructions(ctx, names...)
	if err != nil {
		text += "\nTell the user what could not be loaded: " + err.Error()
	}
	return text
}

// attachSkills stores the skills that the user has just called for with a slash, so that later requests repeat them byte for byte.
// What is piped to a one-shot run may be anybody's text, and calls for none.
func (m *model) attachSkills(ctx context.Context) error {
	if !m.opts().Surface.Attended {
		return nil
	}
	var names []string
	for _, message := range slices.Backward(m.session.State().Messages) {
		if message.Role != chat.User || message.Kind == chat.Skill || message.Kind == chat.Summary {
			break
		}
		name, _, ok := command.Split(message.Text)
		if ok && message.Kind != chat.Notice && !slices.Contains(names, name) && !errors.Is(m.library("").Check(name), skill.NotFound(name)) {
			names = slices.Insert(names, 0, name)
		}
	}
	if names == nil {
		return nil
	}
	text := "Loaded /" + strings.Join(names, " and /") + "\n" +
		"[The user's command above stands for what follows. Carry it out, taking any words after the command as their request.]\n" +
		instructions(ctx, m.library(""), names)
	return m.session.Append(chat.Message{Role: chat.User, Kind: chat.Skill, Text: m.tools.Secrets.Mask(text)})
}
