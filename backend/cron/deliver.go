package cron

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hermes/backend/chat"
	"hermes/backend/platform"
	"hermes/backend/post"
)

// The targets that are no platform.
const (
	local      = "local"
	origin     = "origin"
	everywhere = "all"
)

// lookUpTime is how long a service has to list its channels.
const lookUpTime = 20 * time.Second

// targets returns where results go besides the inbox: all, platform[:chat[:thread]] or platform:#channel.
func (j *Job) targets() (targets []string) {
	for _, target := range split(j.Deliver) {
		switch o := j.Origin; {
		case strings.EqualFold(target, local):
		case !strings.EqualFold(target, origin):
			targets = append(targets, target)
		case o != nil && o.Platform != "":
			targets = append(targets, platform.Place{Platform: o.Platform, Chat: string(o.Chat), Thread: string(o.Thread)}.String())
		}
	}
	return targets
}

// NamedChats returns the places that a job gives by their id or name, and not as a home channel.
func (j *Job) NamedChats() (places []platform.Place) {
	for _, target := range j.targets() {
		if to := platform.ParsePlace(target); to.Chat != "" {
			places = append(places, to)
		}
	}
	return places
}

// checkTargets is for a list that has just been typed. One in the file may name a platform that only Python Hermes has.
func checkTargets(list string) error {
	for _, target := range split(list) {
		if slices.Contains([]string{local, origin, everywhere}, strings.ToLower(target)) {
			continue
		} else if _, err := post.KindOf(platform.ParsePlace(target).Platform); err != nil {
			return fmt.Errorf("results go to local, origin, all or a platform, and %w", err)
		} else if err := post.CheckTarget(target); err != nil {
			return err
		}
	}
	return nil
}

// resolve reads the settings each time, so that a job follows a home channel that has moved.
func (s *Scheduler) resolve(target string) (places []platform.Place, err error) {
	cfg, to := s.Settings.LastGood(), platform.ParsePlace(target)
	if to.Platform == everywhere {
		for _, kind := range post.InUse(cfg, post.Kinds()) {
			if home, err := post.Home(cfg, kind.Name); err == nil {
				places = append(places, home)
			}
		}
		if places == nil {
			err = errors.New("no platform has a home channel")
		}
		return places, err
	}
	kind, err := post.KindOf(to.Platform)
	if err == nil {
		err = post.Check(cfg, kind)
	}
	if err == nil {
		ctx, cancel := context.WithTimeout(context.Background(), lookUpTime)
		defer cancel()
		to, err = post.Find(ctx, cfg, s.Store, target)
	}
	if err != nil {
		return nil, err
	}
	return []platform.Place{to}, nil
}

// places returns each of a job's places once, and what is wrong with its other targets.
func (s *Scheduler) places(j *Job) (places []platform.Place, failures []string) {
	for _, target := range j.targets() {
		found, err := s.resolve(target)
		if err != nil {
			failures = append(failures, target+": "+err.Error())
		}
		places = append(places, slices.DeleteFunc(found, func(p platform.Place) bool { return slices.Contains(places, p) })...)
	}
	return places, failures
}

// deliver says which targets were not reached.
func (s *Scheduler) deliver(j *Job, r chat.Run) string {
	if r.Error != "" && r.Error == j.LastError { // they have been told
		return j.Undelivered
	}
	text := post.AnchorMedia(j.Workdir, r.Report())
	if s.Settings.LastGood().Cron.WrapResponse || r.Error != "" {
		text = "**" + r.Name + "**\n\n" + text
	}
	places, failures := s.places(j)
	for _, to := range places {
		if err := s.Host.Post(to, text); err != nil {
			failures = append(failures, to.String()+": "+err.Error())
		}
	}
	return strings.Join(failures, "; ")
}

// Caveat says what stands between a job and the person who waits for it, if anything.
func (s *Scheduler) Caveat(j *Job) string {
	text := s.Notice()
	if _, failures := s.places(j); failures != nil {
		text += " For now its results cannot reach " + s.Host.Mask(strings.Join(failures, "; ")) + "."
	}
	return strings.TrimSpace(text)
}
