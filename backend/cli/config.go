package cli

import (
	"fmt"

	"github.com/goccy/go-yaml"
	"github.com/spf13/cobra"

	"hermes/backend/config"
	"hermes/backend/engine"
	"hermes/backend/redact"
)

func (p *Program) config() *cobra.Command {
	cmd := group("config", "Read and change settings")
	add := func(use, short string, n int, run func(config.Home, []string) error) {
		sub := &cobra.Command{
			Use: use, Short: short,
			Args: func(cmd *cobra.Command, args []string) error {
				if len(args) > n { // flags may also follow the value
					if err := cmd.Flags().Parse(args[n:]); err != nil {
						return usageError{err}
					}
					args = append(args[:n:n], cmd.Flags().Args()...)
				}
				return arguments(n, n)(cmd, args)
			},
			RunE: func(_ *cobra.Command, args []string) error {
				home, err := config.FindHome(p.profile)
				if err != nil {
					return err
				}
				return run(home, args)
			},
		}
		if n > 0 {
			sub.ValidArgsFunction = settingWords
		}
		sub.Flags().SetInterspersed(n < 2) // so that a value may start with a dash
		cmd.AddCommand(sub)
	}
	add("get KEY", "Print the value in force, such as that of model.default", 1, p.configGet)
	add("set KEY VALUE", "Change a setting in config.yaml, or an UPPER_CASE variable in .env", 2, p.configSet)
	add("unset KEY", "Remove a setting, so that its default holds, or a variable", 1, p.configUnset)
	add("show", "Print all the values in force, with secrets masked", 0, p.configShow)
	add("edit", "Open config.yaml in your editor, and check it afterwards", 0, p.configEdit)
	add("check", "Check config.yaml and .env, and name the keys that are not read", 0, p.configCheck)
	add("path", "Print the path of config.yaml", 0, func(home config.Home, _ []string) error {
		_, err := fmt.Fprintln(p.Stdout, home.ConfigFile())
		return err
	})
	return cmd
}

// settingWords completes a key, and then its choices.
func settingWords(cmd *cobra.Command, args []string, _ string) (words []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		for _, f := range config.AllFields() {
			words = append(words, cobra.CompletionWithDesc(f.Key, f.Label))
		}
	} else if len(args) == 1 && cmd.Name() == "set" {
		if words = config.ValuesOf(args[0]); words == nil {
			return nil, cobra.ShellCompDirectiveDefault // it may be a path
		}
	}
	return words, cobra.ShellCompDirectiveNoFileComp
}

// group is a command that only holds others.
func group(name, short string) *cobra.Command {
	return &cobra.Command{
		Use: name, Short: short, Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
}

func (p *Program) configGet(home config.Home, args []string) error {
	cfg, err := config.Load(home)
	if err != nil {
		return err
	}
	value, ok := cfg.Get(args[0])
	if !ok {
		return fmt.Errorf("%s is not set", args[0])
	}
	var secrets redact.Masker
	secrets.Add(engine.Secrets(cfg)...)
	value = hideSecrets(&secrets, args[0], value)
	if text, ok := value.(string); ok {
		_, err = fmt.Fprintln(p.Stdout, text)
		return err
	}
	return yaml.NewEncoder(p.Stdout).Encode(value)
}

// hideSecrets goes by name, and by value too, since ${NAME} can put a key into any text.
func hideSecrets(secrets *redact.Masker, key string, value any) any {
	switch v := value.(type) {
	case map[string]any:
		shown := make(map[string]any, len(v))
		for name, item := range v {
			shown[name] = hideSecrets(secrets, name, item)
		}
		return shown
	case []any:
		shown := make([]any, len(v))
		for i, item := range v {
			shown[i] = hideSecrets(secrets, key, item)
		}
		return shown
	case bool, nil:
		return value
	}
	if config.IsSecretName(key) {
		return redact.Mark
	}
	if text, ok := value.(string); ok {
		return secrets.Mask(text)
	}
	return value
}

func (p *Program) configSet(home config.Home, args []string) (err error) {
	key, file := args[0], home.ConfigFile()
	setting := config.Setting{Key: key, Value: config.ParseValue(args[1])}
	if name, ok := config.Variable(key); ok {
		key, file, err = name, home.EnvFile(), config.SetEnv(home, name, args[1])
	} else if err = config.Set(home, setting); err == nil && !setting.Read() {
		// It is set all the same, since Python Hermes may share the file.
		fmt.Fprintf(p.Stderr, "Warning: this program does not read %s; check the spelling\n", key)
	} else if err == nil {
		p.warnOfValue(home, key)
	}
	if err == nil {
		_, err = fmt.Fprintf(p.Stdout, "Set %s in %s\n", key, file)
	}
	return err
}

// warnOfValue points out a value that loads, since it may be Python Hermes's, but is not one of ours.
func (p *Program) warnOfValue(home config.Home, key string) {
	field, listed := config.FieldOf(key)
	cfg, err := config.Load(home)
	if !listed || err != nil {
		return
	}
	value, _ := cfg.Get(key)
	if err := field.Doubt(value); err != nil {
		fmt.Fprintf(p.Stderr, "Warning: %s may not work as you mean; here %v\n", key, err)
	}
}
