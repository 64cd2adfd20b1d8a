package importer

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// server has the fields of an MCP server, as any of the agents spells them.
type server struct {
	Command, Cwd, URL string
	Type, Transport   string
	Args              []string
	Env, Headers      map[string]string
	Enabled           *bool
	Tools             struct{ Include, Exclude []string }

	Passed      []any             `mapstructure:"env_vars"`
	HTTPHeaders map[string]string `mapstructure:"http_headers"`
	EnvHeaders  map[string]string `mapstructure:"env_http_headers"`
	BearerVar   string            `mapstructure:"bearer_token_env_var"`
	Include     []string          `mapstructure:"enabled_tools"`
	Exclude     []string          `mapstructure:"disabled_tools"`
	Startup     float64           `mapstructure:"startup_timeout_sec"`
	Timeout     float64           `mapstructure:"tool_timeout_sec"`
}

var (
	notPlain  = pattern(`[^A-Za-z0-9]+`)
	reference = pattern(`^(\w+ )?\$\{\w+\}$`)
)

func (s *Setup) addServers(servers tree) {
	for _, name := range sortedKeys(servers) {
		var from server
		key := "mcp_servers." + strings.ReplaceAll(name, ".", "-")
		if err := decode(servers[name], &from); err != nil {
			s.skip("server", name, err.Error())
		} else if name == "" || from.Command == "" && from.URL == "" {
			s.skip("server", name, "it needs a name, and a command or a URL")
		} else if !slices.ContainsFunc(s.settings, func(have setting) bool { return strings.EqualFold(have.key, key) }) {
			v := vault{Setup: s, server: name}
			value, remark := v.translate(from), ""
			if len(v.wanted) > 0 {
				remark = "its secrets stay behind, so set " + strings.Join(v.wanted, ", ") + " in .env"
			}
			s.settings = append(s.settings, setting{"server", key, value, remark})
		}
	}
}

// A vault puts variables in the place of a server's secrets.
type vault struct {
	*Setup
	server string
	wanted []string
}

func (v *vault) hide(name, value, variable string) string {
	named := isSecretName(name) && value != "" && !strings.ContainsAny(value[:1], "/~-") && value != "true" && value != "false"
	if reference().MatchString(value) || !named && !isOpaque(value) && !v.holdsSecret(value, shortSecret) {
		return value
	}
	variable = strings.ToUpper(strings.Trim(notPlain().ReplaceAllString(variable, "_"), "_"))
	v.wanted = append(v.wanted, variable)
	return "${" + variable + "}"
}

func (v *vault) translate(from server) map[string]any {
	env, headers, tools := tree{}, tree{}, tree{}
	for _, name := range sortedKeys(from.Env) {
		env[name] = v.hide(name, from.Env[name], name)
	}
	for _, passed := range from.Passed {
		if name, ok := passed.(string); ok {
			env[name] = "${" + name + "}"
		}
	}
	for _, given := range []map[string]string{from.Headers, from.HTTPHeaders} {
		for _, name := range sortedKeys(given) {
			headers[name] = v.hide(name, given[name], v.server+" "+name)
		}
	}
	for name, variable := range from.EnvHeaders {
		headers[name] = "${" + variable + "}"
	}
	if from.BearerVar != "" {
		headers["Authorization"] = "Bearer ${" + from.BearerVar + "}"
	}
	args := make([]string, len(from.Args))
	for i, arg := range from.Args {
		name, variable := "", fmt.Sprintf("%s arg %d secret", v.server, i+1)
		if flag, value, joined := strings.Cut(arg, "="); joined && isSecretName(flag) && !strings.ContainsAny(flag, " :/") {
			args[i] = flag + "=" + v.hide(flag, value, variable)
			continue
		} else if i > 0 && strings.HasPrefix(from.Args[i-1], "-") && !strings.Contains(from.Args[i-1], "=") {
			name = from.Args[i-1]
		}
		args[i] = v.hide(name, arg, variable)
	}
	put(tools, "include", append(from.Tools.Include, from.Include...))
	put(tools, "exclude", append(from.Tools.Exclude, from.Exclude...))

	to := tree{}
	put(to, "command", v.hide("", from.Command, v.server+" command secret"))
	put(to, "url", v.hide("", from.URL, v.server+" url secret"))
	put(to, "cwd", from.Cwd)
	put(to, "args", args)
	put(to, "env", env)
	put(to, "headers", headers)
	put(to, "tools", tools)
	put(to, "connect_timeout", from.Startup)
	put(to, "timeout", from.Timeout)
	if cmp.Or(from.Type, from.Transport) == "sse" {
		to["transport"] = "sse"
	}
	if from.Enabled != nil && !*from.Enabled {
		to["enabled"] = false
	}
	return to
}

// put leaves out a value that is zero or empty.
func put(t tree, key string, value any) {
	if v := reflect.ValueOf(value); !v.IsZero() && (v.CanFloat() || v.Len() > 0) {
		t[key] = value
	}
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
