package config

import "time"

// MCPServer is a program to run, or an address to reach, for more tools. It has a Command or a URL.
type MCPServer struct {
	Command string            `yaml:"command"`
	Args    []string          `yaml:"args"`
	Env     map[string]string `yaml:"env"`
	Cwd     string            `yaml:"cwd"`

	URL     string            `yaml:"url"`
	Headers map[string]string `yaml:"headers"`
	// Transport is sse for a server that predates streamable HTTP.
	Transport string `yaml:"transport"`
	// Auth is oauth, which any server without an Authorization header may use anyway.
	Auth  string   `yaml:"auth"`
	OAuth MCPOAuth `yaml:"oauth"`

	// Enabled is nil unless the user has said. The server is then on.
	Enabled *bool `yaml:"enabled"`
	// Timeout is for one call, and ConnectTimeout for starting. Zero means the default.
	Timeout        time.Duration `yaml:"timeout"`
	ConnectTimeout time.Duration `yaml:"connect_timeout"`
	Tools          MCPFilter     `yaml:"tools"`
}

// On reports whether the server may be used.
func (s MCPServer) On() bool { return s.Enabled == nil || *s.Enabled }

// MCPOAuth is for a server at which Hermes cannot register by itself.
type MCPOAuth struct {
	ClientID     string `yaml:"client_id"`
	ClientSecret string `yaml:"client_secret"`
	// PrivateKey, in PEM form, stands for the secret in the client_credentials grant. KeyID is the server's name for it.
	PrivateKey string `yaml:"private_key"`
	KeyID      string `yaml:"key_id"`
	// ClientMetadataURL is the address of a document that describes the client, and serves as its id.
	ClientMetadataURL string `yaml:"client_metadata_url"`
	// Scope replaces what the server asks for.
	Scope string `yaml:"scope"`
	// RedirectPort of zero takes any free port.
	RedirectPort int `yaml:"redirect_port"`
	// Grant is client_credentials for a client that signs in as itself, with no person.
	Grant string `yaml:"grant"`
}

// MCPFilter chooses among what a server offers.
type MCPFilter struct {
	// Include and Exclude hold globs on the server's own names for its tools.
	Include []string `yaml:"include"`
	Exclude []string `yaml:"exclude"`
	// Resources and Prompts are on unless they are false.
	Resources *bool `yaml:"resources"`
	Prompts   *bool `yaml:"prompts"`
}

func mcpSection() Section {
	return Section{"mcp", "MCP servers", []Group{{"", []Field{{
		Key: "mcp_servers", Type: MCPServers, Label: "MCP servers",
		Help: "Programs and services that give Hermes more tools, by the Model Context Protocol. Add only those that you trust.",
	}}}}}
}
