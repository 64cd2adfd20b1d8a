package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"hermes/backend/command"
	"hermes/backend/engine"
	"hermes/backend/fsutil"
	"hermes/backend/platform"
	"hermes/backend/post"
)

// maxSent bounds the text of one `hermes send`, which may become many messages.
const maxSent = 256 << 10

type sender struct {
	*Program
	to, file, subject   string
	list, quiet, asJSON bool
}

func (p *Program) send() *cobra.Command {
	s := &sender{Program: p}
	cmd := &cobra.Command{
		Use: "send [message]", Short: "Send a message to a platform, with no model and no gateway", Args: arguments(0, 1),
		Example: `  hermes send --to telegram "The backup is done"
  df -h | hermes send --to discord:#ops --subject "Disks"
  hermes send --to slack:C0123ABCD "MEDIA:/tmp/chart.png"
  hermes send --list`,
		RunE: func(cmd *cobra.Command, args []string) error {
			err := s.run(cmd.Context(), args)
			if err == nil || !s.asJSON {
				return err
			}
			code := exit(exitFailed)
			if _, usage := errors.AsType[usageError](err); usage {
				code = exitUsage
			}
			return errors.Join(code, p.printJSON(map[string]any{"success": false, "error": err.Error()}))
		},
	}
	f := cmd.Flags()
	f.StringVarP(&s.to, "to", "t", "", "the `target`: platform (its home channel), platform:chat, platform:chat:thread or platform:#channel")
	f.StringVarP(&s.file, "file", "f", "", "read the text from this `path`, or with - from standard input")
	f.StringVarP(&s.subject, "subject", "s", "", "put this `line` first, or in a mail's subject")
	f.BoolVarP(&s.list, "list", "l", false, "list the targets, of all platforms or the one named")
	f.BoolVarP(&s.quiet, "quiet", "q", false, "print nothing if it works")
	f.BoolVar(&s.asJSON, "json", false, "print JSON")
	return cmd
}

func (s *sender) run(ctx context.Context, args []string) (err error) {
	var text string
	if !s.list {
		if text, err = s.text(args); err != nil {
			return err
		}
	}
	e, err := s.open(engine.Options{Surface: engine.Pipe()})
	if err != nil {
		return err
	}
	defer e.Close()
	if _, err = e.Settings.Current(); err == nil && s.list {
		err = s.listTargets(ctx, e, strings.ToLower(strings.Join(args, "")))
	} else if err == nil {
		err = s.deliver(ctx, e, text)
	}
	if err != nil {
		return errors.New(printable(e.Mask(err.Error())))
	}
	return nil
}

func (s *sender) text(args []string) (string, error) {
	in := s.Stdin
	switch wrong := post.CheckTarget(s.to); {
	case strings.TrimSpace(s.to) == "":
		return "", usagef("say where to with --to; --list shows the targets")
	case wrong != nil:
		return "", usageError{wrong}
	case len(args) > 0 && s.file != "":
		return "", usagef("give either a message or --file")
	case len(args) > 0:
		in = strings.NewReader(args[0])
	case s.file != "" && s.file != "-":
		file, err := os.Open(fsutil.Abs(".", s.file))
		if err != nil {
			return "", usageError{err}
		}
		defer file.Close()
		in = file
	case s.file == "" && s.canAsk():
		return "", usagef("give a message, --file, or text on standard input")
	}
	data, err := io.ReadAll(io.LimitReader(in, maxSent+1))
	if err != nil {
		return "", usageError{err}
	}
	text, err := fsutil.Decode(data)
	switch {
	case len(data) > maxSent:
		return "", usagef("the text is over the limit of 256 KiB; attach it instead, with MEDIA:<path> as the message")
	case err != nil || !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return "", usagef("that is not text; attach a file with MEDIA:<path> as the message")
	case strings.TrimSpace(text) == "":
		return "", usagef("the message is empty")
	}
	return fsutil.LF(text), nil
}

func (s *sender) deliver(ctx context.Context, e *engine.Engine, text string) error {
	cfg := e.Settings.LastGood()
	adapter, err := post.Connect(cfg, platform.ParsePlace(s.to).Platform)
	if err != nil {
		return err
	}
	to, err := post.Find(ctx, cfg, e.Store, s.to)
	if err != nil {
		return err
	}
	subject := strings.Join(strings.Fields(s.subject), " ")
	if os.Getenv(engine.Nested) != "" { // a person may mean to send a key, but an agent may not
		text, subject = e.Mask(text), e.Mask(subject)
	}
	dir, _ := os.Getwd() // without one, only full paths are taken
	letter := post.Compose(to, post.AnchorMedia(dir, text))
	if adapter.Traits().Slow {
		letter.Subject = subject
	} else if subject != "" {
		letter.Text = post.Plain(subject) + "\n\n" + letter.Text
	}
	id, err := post.Send(ctx, adapter, letter, e.Files())
	switch {
	case err != nil:
		return err
	case s.asJSON:
		return s.printJSON(map[string]any{"success": true, "platform": to.Platform, "chat_id": to.Chat, "thread_id": to.Thread, "message_id": id})
	case !s.quiet:
		_, err = fmt.Fprintf(s.Stdout, "Sent to %s.\n", printable(to.String()))
	}
	return err
}

func (s *sender) listTargets(ctx context.Context, e *engine.Engine, only string) error {
	cfg := e.Settings.LastGood()
	kinds := post.InUse(cfg, post.Kinds())
	if only != "" {
		if _, err := post.Connect(cfg, only); err != nil {
			return err
		}
	}
	byPlatform, result := map[string][]post.Target{}, command.Result{}
	for _, kind := range kinds {
		if only != "" && kind.Name != only {
			continue
		}
		targets, err := post.Targets(ctx, cfg, e.Store, kind.Name)
		if err != nil {
			fmt.Fprintf(s.Stderr, "Warning: the channels of %s could not be listed: %s\n", kind.Title, printable(e.Mask(err.Error())))
		}
		if byPlatform[kind.Name] = append([]post.Target{}, targets...); len(targets) == 0 {
			result.Rows = append(result.Rows, command.Row{Label: kind.Name + ":ID", Value: "no chat is known yet"})
		}
		for _, t := range targets {
			if t.Home {
				t.Name = strings.TrimSpace(t.Name + " (home)")
			}
			result.Rows = append(result.Rows, command.Row{Label: t.To, Value: cell(t.Name, 80)})
		}
	}
	if s.asJSON {
		return s.printJSON(map[string]any{"platforms": byPlatform})
	} else if len(kinds) == 0 {
		result.Text = "No platform is set up. `hermes gateway setup` connects one."
	}
	return printResult(s.Stdout, result)
}
