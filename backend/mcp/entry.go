package mcp

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"hermes/backend/config"
)

func isSSE(s config.MCPServer) bool { return strings.EqualFold(s.Transport, "sse") }

func signsInAsItself(s config.MCPServer) bool {
	return strings.EqualFold(s.OAuth.Grant, "client_credentials")
}

func isWeb(u *url.URL) bool { return (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" }

func hasOwnAuthorization(s config.MCPServer) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(s.Headers)), func(name string) bool { return strings.EqualFold(name, "Authorization") })
}

// target leaves out the parts of an address where keys are put.
func target(s config.MCPServer) string {
	if u, err := url.Parse(s.URL); err == nil && isWeb(u) {
		u.User, u.RawQuery = nil, ""
		return u.String()
	}
	return strings.TrimSpace(s.URL + " " + s.Command + " " + strings.Join(s.Args, " "))
}

// unsetVariable finds a ${NAME} that loading the settings found no value for.
func unsetVariable(s config.MCPServer) string {
	values := slices.Concat([]string{s.Command, s.URL, s.Cwd, s.OAuth.ClientID, s.OAuth.ClientSecret, s.OAuth.PrivateKey}, s.Args, slices.Sorted(maps.Values(s.Env)), slices.Sorted(maps.Values(s.Headers)))
	for _, value := range values {
		_, rest, _ := strings.Cut(value, "${")
		if name, _, closed := strings.Cut(rest, "}"); closed && config.IsEnvName(name) {
			return name
		}
	}
	return ""
}

// Check says why a server's settings cannot work.
func Check(s config.MCPServer) error {
	if name := unsetVariable(s); name != "" {
		return fmt.Errorf("%s is not set; give it a value with `hermes config set %[1]s VALUE`", name)
	}
	return checkShape(s)
}

func checkShape(s config.MCPServer) error {
	switch u, err := url.Parse(s.URL); {
	case s.Command == "" && s.URL == "":
		return errors.New("it needs a command or a url")
	case s.Command != "" && s.URL != "":
		return errors.New("it has both a command and a url; keep one")
	case s.URL != "" && !strings.Contains(s.URL, "${") && (err != nil || !isWeb(u)):
		return errors.New("its url must start with https:// or http://")
	case signsInAsItself(s) && (s.OAuth.ClientID == "" || s.OAuth.ClientSecret+s.OAuth.PrivateKey == ""):
		return errors.New("the client_credentials grant needs oauth.client_id, and oauth.client_secret or oauth.private_key")
	case s.OAuth.PrivateKey != "" && !signsInAsItself(s):
		return errors.New("oauth.private_key needs oauth.grant to be client_credentials")
	}
	return nil
}

// Secrets returns the values in a server's address and arguments that are named like credentials.
func Secrets(s config.MCPServer) (secrets []string) {
	if u, err := url.Parse(s.URL); err == nil {
		password, _ := u.User.Password()
		secrets = append(secrets, password)
		for name, values := range u.Query() {
			if config.IsSecretName(name) {
				secrets = append(secrets, values...)
			}
		}
	}
	for i, arg := range s.Args {
		if flag, value, joined := strings.Cut(arg, "="); joined && config.IsSecretName(flag) {
			secrets = append(secrets, value)
		} else if strings.HasPrefix(arg, "-") && config.IsSecretName(arg) && i+1 < len(s.Args) {
			secrets = append(secrets, s.Args[i+1])
		}
	}
	return secrets
}

// Entry is a new server, as a person gives it.
type Entry struct {
	Name string
	// Target is an address, or a program and its arguments.
	Target []string
	// Env has NAME=value, and Headers has "Name: value".
	Env, Headers     []string
	Include, Exclude []string
	Transport, Auth  string
}

// Add writes a server into config.yaml, and whatever is named like a secret into .env.
func (p *Pool) Add(e Entry) (*Server, error) {
	name := strings.ToLower(strings.TrimSpace(e.Name))
	if !regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,39}$`).MatchString(name) {
		return nil, errors.New("a server's name is up to 40 letters, digits, dashes and underscores")
	} else if _, err := p.Find(name); err == nil {
		return nil, fmt.Errorf("there is a server named %s already; remove it first, or pick another name", name)
	}
	spec, err := e.parse()
	if err != nil {
		return nil, err
	}
	for _, values := range []map[string]string{spec.Env, spec.Headers} {
		for key, value := range values {
			if !config.IsSecretName(key) || value == "" || strings.Contains(value, "${") {
				continue
			}
			variable := variableFor(name, key)
			if err := config.SetEnv(p.Home, variable, value); err != nil {
				return nil, err
			}
			p.Secrets.Add(value, strings.TrimPrefix(value, "Bearer "))
			values[key] = "${" + variable + "}"
		}
	}
	if err := config.Set(p.Home, written(name, spec)...); err != nil {
		return nil, err
	}
	defer p.changed()
	return p.Find(name)
}

// variableFor has the prefix that keeps a secret from the agent's commands.
func variableFor(server, key string) string {
	return regexp.MustCompile(`\W`).ReplaceAllString(strings.ToUpper("HERMES_MCP_"+server+"_"+key), "_")
}

func (e Entry) parse() (s config.MCPServer, err error) {
	s = config.MCPServer{Transport: e.Transport, Auth: e.Auth, Tools: config.MCPFilter{Include: e.Include, Exclude: e.Exclude}}
	switch remote := len(e.Target) > 0 && strings.Contains(e.Target[0], "://"); {
	case len(e.Target) == 0:
		return s, errors.New("give the server's address, or the command that starts it")
	case remote && len(e.Target)+len(e.Env) > 1:
		return s, errors.New("a server with an address takes headers, but no arguments or variables")
	case !remote && (len(e.Headers) > 0 || e.Transport+e.Auth != ""):
		return s, errors.New("headers, transport and auth are for a server with an address, which starts with https://")
	case remote:
		s.URL = e.Target[0]
		if s.Transport == "" && strings.HasSuffix(s.URL, "/sse") {
			s.Transport = "sse"
		}
	default:
		s.Command, s.Args = e.Target[0], e.Target[1:]
	}
	if s.Env, err = pairs(e.Env, "=", "a variable is written NAME=value"); err != nil {
		return s, err
	}
	if s.Headers, err = pairs(e.Headers, ":", "a header is written Name: value"); err != nil {
		return s, err
	}
	return s, checkShape(s)
}

// pairs never quotes a line in its error, since that may be a secret.
func pairs(lines []string, separator, rule string) (map[string]string, error) {
	found := map[string]string{}
	for _, line := range lines {
		name, value, ok := strings.Cut(strings.TrimSpace(line), separator)
		if name = strings.TrimSpace(name); !ok || name == "" || strings.ContainsAny(name, " \t=:") || strings.ContainsAny(value, "\r\n") {
			return nil, errors.New(rule)
		}
		found[name] = strings.TrimSpace(value)
	}
	return found, nil
}

// written has a setting for each key, which gives each a line of its own.
func written(name string, s config.MCPServer) (settings []config.Setting) {
	for _, field := range []config.Setting{
		{Key: "command", Value: s.Command}, {Key: "args", Value: s.Args}, {Key: "env", Value: s.Env},
		{Key: "url", Value: s.URL}, {Key: "headers", Value: s.Headers}, {Key: "transport", Value: s.Transport}, {Key: "auth", Value: s.Auth},
		{Key: "tools.include", Value: s.Tools.Include}, {Key: "tools.exclude", Value: s.Tools.Exclude},
	} {
		if reflect.ValueOf(field.Value).Len() > 0 {
			settings = append(settings, config.Setting{Key: "mcp_servers." + name + "." + field.Key, Value: field.Value})
		}
	}
	return settings
}

// key is the server's place in config.yaml.
func (s *Server) key() (string, error) {
	if strings.Contains(s.Name, ".") {
		return "", errors.New("a server with a dot in its name can only be changed by editing config.yaml")
	}
	return "mcp_servers." + s.Name, nil
}

// Switch turns the server on or off in config.yaml.
func (s *Server) Switch(on bool) error {
	key, err := s.key()
	if err != nil {
		return err
	}
	return s.save(config.Setting{Key: key + ".enabled", Value: on})
}

// Remove takes the server out of config.yaml, with its tokens and the secrets that Add put in .env.
func (s *Server) Remove() error {
	key, err := s.key()
	if err != nil {
		return err
	}
	if err := s.save(config.Unset(key)); err != nil {
		return err
	}
	for _, values := range []map[string]string{s.Spec.Env, s.Spec.Headers} {
		for name := range values {
			if config.IsSecretName(name) {
				err = errors.Join(err, config.UnsetEnv(s.pool.Home, variableFor(s.Name, name)))
			}
		}
	}
	_ = os.Remove(s.listingFile()) // it is only a cache
	return errors.Join(err, s.SignOut())
}

func (s *Server) save(setting config.Setting) error {
	defer s.pool.changed()
	defer s.pool.All() // which stops the server
	return config.Set(s.pool.Home, setting)
}
