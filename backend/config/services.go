package config

// Web holds the settings of the web tools.
type Web struct {
	// SearchBackend beats Backend, which Python Hermes also uses for reading pages.
	SearchBackend    string `yaml:"search_backend"`
	Backend          string `yaml:"backend"`
	ExtractCharLimit int    `yaml:"extract_char_limit"`
}

// ImageGen holds the settings of image_generate.
type ImageGen struct {
	Provider string `yaml:"provider"`
	Model    string `yaml:"model"`
}

func servicesSection() Section {
	key := func(name, label, source string) Field {
		return Field{Key: name, Type: Secret, Label: label, Help: "Get one at " + source + "."}
	}
	return Section{"services", "Web and services", []Group{
		{"Reading pages", []Field{{
			Key: "web.extract_char_limit", Type: Count, Default: 15000, Min: 500, Max: 80_000, Unit: "characters", Label: "Longest page",
			Help: "Of a longer one Hermes gets the start and the end, and the whole goes to a file.",
		}, {
			Key: "security.allow_private_urls", Type: Switch, Default: false, Label: "Read private addresses",
			Help: "Let Hermes fetch pages and images from this machine and your network. A page could then lead it there too.",
		}}},
		{"Web search", []Field{
			{
				Key: "web.search_backend", Type: OneOf, open: true, Label: "Search service", Blank: "The first that is set up",
				Help:    "Searching needs one of the keys or addresses below.",
				Choices: []Choice{{"tavily", "Tavily"}, {"exa", "Exa"}, {"firecrawl", "Firecrawl"}, {"parallel", "Parallel"}, {"searxng", "SearXNG"}},
			},
			key("TAVILY_API_KEY", "Tavily key", "app.tavily.com"),
			key("EXA_API_KEY", "Exa key", "dashboard.exa.ai/api-keys"),
			key("FIRECRAWL_API_KEY", "Firecrawl key", "firecrawl.dev/app/api-keys"),
			key("PARALLEL_API_KEY", "Parallel key", "platform.parallel.ai"),
			{
				Key: "SEARXNG_URL", Type: Address, Label: "SearXNG address", Blank: "http://localhost:8080",
				Help: "A server of your own, with json among its search.formats. It needs no key.",
			},
		}},
		{"Making images", []Field{
			{
				Key: "image_gen.provider", Type: OneOf, open: true, Label: "Image service", Blank: "The first that is set up",
				Help:    "OpenAI uses its key from Providers and keys.",
				Choices: []Choice{{"fal", "FAL"}, {"openai", "OpenAI"}},
			},
			key("FAL_KEY", "FAL key", "fal.ai/dashboard/keys"),
			{
				Key: "image_gen.model", Type: Text, Label: "Image model", Blank: "The service's usual one",
				Help: "Without one, it is fal-ai/flux-2/klein/9b or gpt-image-2.",
			},
		}},
		{"Home Assistant", []Field{{
			Key: "HASS_URL", Type: Address, Label: "Home Assistant address", Blank: "http://homeassistant.local:8123",
			Help: "Where you open it in a browser.",
		}, {
			Key: "HASS_TOKEN", Type: Secret, Label: "Home Assistant token",
			Help: "Create a long-lived access token under your profile's Security tab there.",
		}}},
	}}
}
