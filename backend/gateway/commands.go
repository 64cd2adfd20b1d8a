package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"hermes/backend/chat"
	"hermes/backend/command"
	"hermes/backend/config"
	"hermes/backend/engine"
	"hermes/backend/insight"
	"hermes/backend/platform"
	"hermes/backend/post"
)

// shared are the engine's commands that work in messages as they do anywhere.
const shared = `retry undo title queue steer status model yolo approvals usage rollback diff branch compress context
	memory bundles curator reload-skills personality refine btw fast profile version debug reload-mcp
	background review agents goal subgoal heartbeat cap moa suggestions blueprint kanban`

type run = func(context.Context, command.Call) (command.Result, error)

func said(format string, args ...any) (command.Result, error) {
	return command.Result{Text: fmt.Sprintf(format, args...)}, nil
}

// Commands lists those of messaging. They cannot be run.
func Commands(e *engine.Engine) []command.Command {
	return use{lane: &lane{link: &link{gateway: &gateway{Engine: e}}}}.all().Commands()
}

// all returns the commands in the order that decides between prefixes.
func (u use) all() *command.Registry {
	r := u.Commands.Only(func(command.Command) bool { return false })
	r.Add(command.Messaging, command.Command{Name: "help", Summary: "List the commands", Run: u.help})
	r.Add(command.Chats, command.Command{Name: "new", Aliases: []string{"reset"}, Args: "[title]", Summary: "Start a new chat", Run: u.newChat})
	for _, c := range u.Commands.Commands() {
		switch {
		case c.Name == "skills":
			c.Summary, c.Run = "List the skills, or review changes to them", reviewOnly(c.Run)
		case c.Name == "stop":
			c.Run = u.stopInThreads(c.Run)
		case c.Name == "reasoning":
			c.Run = u.showReasoning(c.Run)
		case !slices.Contains(strings.Fields(shared), c.Name):
			continue
		}
		r.Add(c.Topic, c)
	}
	r.Add(command.Chats,
		command.Command{Name: "resume", Args: "[title|id]", Summary: "Go back to an earlier chat", Run: u.resumeChat},
		command.Command{Name: "sessions", Args: "[all] [search TEXT]", Summary: "List the earlier chats here", Run: u.listChats},
	)
	r.Add(command.Facts, command.Insights(u.insights))
	r.Add(command.Settings, command.Switch("footer", "Show the model, context and folder under each final reply",
		"display.runtime_footer.enabled", func(c *config.Config) bool { return c.Display.Footer.Enabled }))
	r.Add(command.Messaging, []command.Command{
		{Name: "approve", Args: "[session|always]", Summary: "Allow what Hermes has asked to do", Run: u.approve},
		{Name: "deny", Summary: "Refuse what Hermes has asked to do", Run: u.deny},
		{Name: "commands", Args: "[page]", Summary: "Page through all the commands and skills", Run: u.pageCommands},
		{Name: "whoami", Summary: "Show which commands you may use", Run: u.whoAmI},
		{Name: "sethome", Aliases: []string{"set-home"}, Summary: "Have results and notices sent to this chat", Run: u.setHome},
		{Name: "voice", Args: "[on|off|tts|status]", Summary: "Have replies sent as voice notes too", Run: u.voice},
		{Name: "topic", Args: "[off|help|ID]", Summary: "Give each topic of a direct chat on Telegram a chat of its own", Run: u.topic},
		{Name: "platform", Args: "[list|pause NAME|resume NAME]", Summary: "Show the platforms, or hold or release one's messages", Run: u.platform},
		{Name: "restart", Summary: "Connect afresh, once the running turns have ended", Run: u.restartCommand},
		{Name: "verbose", Summary: "Show less or more of the tool calls, if display.tool_progress_command is on", Run: u.verbose},
		{Name: "start", Summary: "Do nothing; Telegram sends it when a chat is opened", Run: func(context.Context, command.Call) (command.Result, error) { return said("") }},
	}...)
	return r
}

// registry leaves out what could not work on this platform.
func (u use) registry() *command.Registry {
	return u.all().Only(func(c command.Command) bool {
		return (c.Name != "topic" || u.kind.Name == topicPlatform) && (c.Name != "verbose" || u.Settings.LastGood().Display.ProgressCommand)
	})
}

// offered returns the built-in commands that the sender may use.
func (u use) offered() []command.Command {
	return u.registry().Only(func(c command.Command) bool { return c.Name != "start" && u.rights.may(c) }).Commands()
}

func (l *link) menu() (entries []platform.Command) {
	for _, c := range (use{lane: &lane{link: l}}).offered() {
		entries = append(entries, platform.Command{Name: c.Name, Help: c.Summary})
	}
	return entries
}

func reviewOnly(skills run) run {
	return func(ctx context.Context, c command.Call) (command.Result, error) {
		if verb, _, _ := strings.Cut(strings.ToLower(c.Args), " "); !slices.Contains([]string{"", "list", "pending", "approve", "reject", "diff", "approval"}, verb) {
			return command.Result{}, errors.New("usage: /skills [list|pending|approve|reject|diff|approval]; the rest is done on the computer")
		}
		return skills(ctx, c)
	}
}

func row(c command.Command) command.Row {
	return command.Row{Label: strings.TrimSpace("/" + c.Name + " " + c.Args), Value: cmp.Or(c.Summary, "One of your own")}
}

// help fits on a phone's screen.
func (u use) help(context.Context, command.Call) (r command.Result, _ error) {
	const everyday = "new stop retry undo status model usage background goal resume sethome whoami commands"
	for _, c := range u.offered() {
		if !u.rights.admin() || slices.Contains(strings.Fields(everyday), c.Name) {
			c.Args = ""
			r.Rows = append(r.Rows, row(c))
		}
	}
	r.Text = "Anything else that you send, with any pictures, files or voice notes, goes to Hermes."
	if u.line().Adapter.Traits().Bang {
		r.Text += " This app keeps the slash for itself, so write !stop for /stop."
	}
	return r, nil
}

func (u use) pageCommands(_ context.Context, c command.Call) (r command.Result, _ error) {
	const perPage = 20
	all := u.offered()
	for _, own := range u.registry().SkillCommands(c.Session.State().Chat.Dir) {
		if u.rights.may(own) {
			all = append(all, own)
		}
	}
	pages := slices.Collect(slices.Chunk(all, perPage))
	page, err := strconv.Atoi(cmp.Or(c.Args, "1"))
	if err != nil || page < 1 || page > len(pages) {
		return r, fmt.Errorf("give a page from 1 to %d", len(pages))
	}
	for _, listed := range pages[page-1] {
		r.Rows = append(r.Rows, row(listed))
	}
	if r.Text = fmt.Sprintf("Page %d of %d.", page, len(pages)); page < len(pages) {
		r.Text += fmt.Sprintf(" /commands %d is the next.", page+1)
	}
	return r, nil
}

func (u use) whoAmI(context.Context, command.Call) (command.Result, error) {
	who := fmt.Sprintf("Your id on %s is %s.", u.kind.Title, u.arrival.From.ID)
	switch {
	case u.rights.named:
		return said("%s You are an admin here, and may use every command.", who)
	case u.rights.admin():
		return said("%s No admins are named here, so you may use every command.", who)
	}
	allowed := slices.Compact(slices.Sorted(slices.Values(append([]string{"help", "whoami"}, u.rights.commands...))))
	return said("%s You are a user here, and may use /%s.", who, strings.Join(allowed, ", /"))
}

func (u use) approve(_ context.Context, c command.Call) (command.Result, error) {
	choice, ok := map[string]chat.Choice{"": chat.Once, "once": chat.Once, "session": chat.ForChat, "always": chat.Always}[strings.ToLower(c.Args)]
	if !ok {
		return command.Result{}, errors.New("usage: /approve [session|always]")
	}
	return command.Result{}, u.questions.decide(u.arrival, u.rights, "", choice)
}

func (u use) deny(context.Context, command.Call) (command.Result, error) {
	return command.Result{}, u.questions.decide(u.arrival, u.rights, "", chat.Deny)
}

func (u use) setHome(context.Context, command.Call) (command.Result, error) {
	here, settings := u.arrival.Place, u.settings()
	err := errors.Join(
		config.SetEnv(u.Home, settings.Variable("home_channel"), here.Chat),
		config.SetEnv(u.Home, settings.Variable("home_channel_thread_id"), here.Thread),
		u.Store.SetNote(post.HomeNote(here.Platform), u.route.Key),
		u.Store.SetNote(post.HomeOwnerNote(here.Platform), u.arrival.From.ID),
	)
	return command.Result{Text: "This is now the home channel on " + u.kind.Title + ". Results of schedules, and what hermes send is given, come here."}, err
}

func (u use) platform(_ context.Context, c command.Call) (command.Result, error) {
	verb, name, _ := strings.Cut(strings.ToLower(c.Args), " ")
	switch name = strings.TrimSpace(name); {
	case verb == "" || verb == "list":
		return u.GatewayStatus()
	case verb != "pause" && verb != "resume" || name == "":
		return command.Result{}, errors.New("usage: /platform [list|pause NAME|resume NAME]")
	}
	kind, err := post.KindOf(name)
	if err == nil {
		err = u.gateway.link(name).pause(verb == "pause")
	}
	if verb == "pause" {
		return command.Result{Text: fmt.Sprintf("Messages from %s are kept, and answered after /platform resume %s.", kind.Title, name)}, err
	}
	return command.Result{Text: "Messages from " + kind.Title + " are answered again."}, err
}

func (u use) restartCommand(context.Context, command.Call) (command.Result, error) {
	err := errors.Join(
		u.Store.SetNote(restartNote(u.kind.Name), u.arrival.Place.String()),
		u.say(u.arrival.Place, "Restarting once the running turns have ended. What you send meanwhile is answered afterwards."),
	)
	if err == nil {
		u.restart()
	}
	return command.Result{}, err
}

func (u use) verbose(context.Context, command.Call) (command.Result, error) {
	next := cmp.Or(map[string]string{"off": "new", "new": "all"}[u.settings().ToolProgress()], "off")
	text := map[string]string{"off": "Tool calls are not shown.", "new": "Tool calls are shown, without repeats.", "all": "All tool calls are shown."}
	return command.Result{Text: text[next]}, config.Set(u.Home, config.Setting{Key: "display.platforms." + u.kind.Name + ".tool_progress", Value: next})
}

func (u use) insights(ctx context.Context, days int) (command.Result, error) {
	report, err := insight.Gather(ctx, u.Store, time.Now(), days, "")
	if err != nil {
		return command.Result{}, err
	}
	return command.Result{Text: report.String()}, nil
}
