package provider

import (
	"slices"
	"strings"
	"sync"

	"hermes/backend/config"
	"hermes/backend/provider/wire"
)

// Vendor is a built-in provider.
type Vendor struct {
	ID, Name string
	// KeyVar is the variable that holds the key, and KeyURL is where to get one.
	KeyVar, KeyURL string
	// BaseURL is empty for "custom", which needs one from the user.
	BaseURL string
	// Local is set for a server that the user runs. It needs no key.
	Local bool

	aliases     []string
	moreKeyVars []string
	// urlVar overrides BaseURL. It defaults to KeyVar's prefix and _BASE_URL.
	urlVar string
	// urlByKey gives another base URL for keys with a prefix.
	urlByKey map[string]string
	// families are the prefixes of the vendor's own models.
	families []string
	// maker is the vendor's prefix on routers, which its own API does not take.
	maker string
	// dashed is set if model versions are written 4-6 here and 4.6 on routers.
	dashed bool

	// format defaults to Chat Completions, and formatByModel beats it by prefix.
	format        wire.Format
	formatByModel map[string]wire.Format
	dialect       wire.Dialect
	// cachesClaude is set for a router that passes cache breakpoints on.
	cachesClaude bool
	// sessionHeader carries the request's CacheKey.
	sessionHeader string
	fast          tier
}

const custom = "custom"

// Vendors returns the providers that a user can pick, popular ones first.
func Vendors() []Vendor {
	router := wire.Dialect{NestedEffort: true, Levels: strings.Fields("none minimal low medium high xhigh")}
	onOff := wire.Dialect{ThinkingSwitch: true, NoLevels: true, NeedsReasoning: true}
	messages, responses := wire.Messages{}, wire.Responses{}
	return []Vendor{
		{ID: "openrouter", Name: "OpenRouter", BaseURL: "https://openrouter.ai/api/v1",
			KeyVar: "OPENROUTER_API_KEY", KeyURL: "https://openrouter.ai/keys",
			dialect: router, cachesClaude: true},
		{ID: "anthropic", Name: "Anthropic", BaseURL: "https://api.anthropic.com", aliases: []string{"claude"},
			KeyVar: "ANTHROPIC_API_KEY", moreKeyVars: []string{"ANTHROPIC_TOKEN"}, KeyURL: "https://platform.claude.com/settings/keys",
			families: []string{"claude"}, maker: "anthropic/", dashed: true, format: messages,
			fast: tier{map[string]any{"speed": "fast"}, map[string]string{"Anthropic-Beta": "fast-mode-2026-02-01"}}},
		{ID: "openai-api", Name: "OpenAI", BaseURL: "https://api.openai.com/v1", aliases: []string{"openai"},
			KeyVar: "OPENAI_API_KEY", KeyURL: "https://platform.openai.com/api-keys",
			families: []string{"gpt-", "o1", "o3", "o4"}, maker: "openai/", format: responses, fast: tier{body: map[string]any{"service_tier": "priority"}},
			dialect: wire.Dialect{CompletionTokens: true, Levels: strings.Fields("none minimal low medium high xhigh max")}},
		{ID: "gemini", Name: "Google Gemini", BaseURL: "https://generativelanguage.googleapis.com/v1beta/openai", aliases: []string{"google"},
			KeyVar: "GOOGLE_API_KEY", moreKeyVars: []string{"GEMINI_API_KEY"}, urlVar: "GEMINI_BASE_URL", KeyURL: "https://aistudio.google.com/apikey",
			families: []string{"gemini"}, maker: "google/",
			dialect: wire.Dialect{NeedsSignature: true, Levels: strings.Fields("none minimal low medium high")}},
		{ID: "deepseek", Name: "DeepSeek", BaseURL: "https://api.deepseek.com/v1",
			KeyVar: "DEEPSEEK_API_KEY", KeyURL: "https://platform.deepseek.com/api_keys",
			families: []string{"deepseek"}, maker: "deepseek/",
			dialect: wire.Dialect{ThinkingSwitch: true, NeedsReasoning: true, Levels: strings.Fields("low high max")}},
		{ID: "xai", Name: "xAI", BaseURL: "https://api.x.ai/v1", aliases: []string{"x-ai", "grok"},
			KeyVar: "XAI_API_KEY", KeyURL: "https://console.x.ai",
			families: []string{"grok"}, maker: "x-ai/", format: responses},
		{ID: "ollama", Name: "Ollama", BaseURL: "http://127.0.0.1:11434/v1", Local: true},
		{ID: "lmstudio", Name: "LM Studio", BaseURL: "http://127.0.0.1:1234/v1", Local: true, aliases: []string{"lm-studio"},
			KeyVar: "LM_API_KEY"},
		{ID: "llamacpp", Name: "llama.cpp", BaseURL: "http://127.0.0.1:8080/v1", Local: true, aliases: []string{"llama.cpp", "llama-cpp"}},
		{ID: "vllm", Name: "vLLM", BaseURL: "http://127.0.0.1:8000/v1", Local: true},
		{ID: "zai", Name: "Z.ai", BaseURL: "https://api.z.ai/api/paas/v4", aliases: []string{"glm", "z-ai"},
			KeyVar: "GLM_API_KEY", moreKeyVars: []string{"ZAI_API_KEY"}, KeyURL: "https://z.ai/manage-apikey/apikey-list",
			families: []string{"glm"}, maker: "z-ai/", dialect: wire.Dialect{ThinkingSwitch: true, NoLevels: true}},
		{ID: "kimi-coding", Name: "Kimi", BaseURL: "https://api.moonshot.ai/v1", aliases: []string{"kimi", "moonshot"},
			KeyVar: "KIMI_API_KEY", KeyURL: "https://platform.moonshot.ai", urlByKey: map[string]string{"sk-kimi-": "https://api.kimi.com/coding/v1"},
			families: []string{"kimi"}, maker: "moonshotai/", dialect: onOff},
		{ID: "minimax", Name: "MiniMax", BaseURL: "https://api.minimax.io/anthropic",
			KeyVar: "MINIMAX_API_KEY", KeyURL: "https://platform.minimax.io", families: []string{"minimax"}, maker: "minimax/"},
		{ID: "minimax-cn", Name: "MiniMax (China)", BaseURL: "https://api.minimaxi.com/anthropic",
			KeyVar: "MINIMAX_CN_API_KEY", KeyURL: "https://platform.minimaxi.com", families: []string{"minimax"}, maker: "minimax/"},
		{ID: "alibaba", Name: "Alibaba Cloud", BaseURL: "https://dashscope-intl.aliyuncs.com/compatible-mode/v1", aliases: []string{"qwen"},
			KeyVar: "DASHSCOPE_API_KEY", KeyURL: "https://modelstudio.console.alibabacloud.com", families: []string{"qwen"}, maker: "qwen/"},
		{ID: "xiaomi", Name: "Xiaomi MiMo", BaseURL: "https://api.xiaomimimo.com/v1",
			KeyVar: "XIAOMI_API_KEY", KeyURL: "https://platform.xiaomimimo.com", families: []string{"mimo"}, maker: "xiaomi/", dialect: onOff},
		{ID: "ai-gateway", Name: "Vercel AI Gateway", BaseURL: "https://ai-gateway.vercel.sh/v1",
			KeyVar: "AI_GATEWAY_API_KEY", KeyURL: "https://vercel.com/ai-gateway", dialect: router},
		{ID: "opencode-zen", Name: "OpenCode Zen", BaseURL: "https://opencode.ai/zen/v1",
			KeyVar: "OPENCODE_ZEN_API_KEY", KeyURL: "https://opencode.ai/auth", sessionHeader: "X-Opencode-Session",
			formatByModel: map[string]wire.Format{"claude": messages, "qwen": messages, "gpt-": responses}},
		{ID: "opencode-go", Name: "OpenCode Go", BaseURL: "https://opencode.ai/zen/go/v1",
			KeyVar: "OPENCODE_GO_API_KEY", KeyURL: "https://opencode.ai/auth", sessionHeader: "X-Opencode-Session",
			formatByModel: map[string]wire.Format{"minimax": messages, "qwen": messages, "gpt-": responses}},
		{ID: "kilocode", Name: "Kilo Code", BaseURL: "https://api.kilo.ai/api/gateway",
			KeyVar: "KILOCODE_API_KEY", KeyURL: "https://app.kilo.ai", dialect: router, cachesClaude: true},
		{ID: "fireworks", Name: "Fireworks", BaseURL: "https://api.fireworks.ai/inference/v1",
			KeyVar: "FIREWORKS_API_KEY", KeyURL: "https://app.fireworks.ai/settings/users/api-keys"},
		{ID: "nvidia", Name: "NVIDIA", BaseURL: "https://integrate.api.nvidia.com/v1",
			KeyVar: "NVIDIA_API_KEY", KeyURL: "https://build.nvidia.com"},
		{ID: "ollama-cloud", Name: "Ollama Cloud", BaseURL: "https://ollama.com/v1",
			KeyVar: "OLLAMA_API_KEY", KeyURL: "https://ollama.com/settings/keys"},
		{ID: "novita", Name: "Novita", BaseURL: "https://api.novita.ai/openai/v1",
			KeyVar: "NOVITA_API_KEY", KeyURL: "https://novita.ai/settings/key-management"},
		{ID: "arcee", Name: "Arcee", BaseURL: "https://api.arcee.ai/api/v1",
			KeyVar: "ARCEEAI_API_KEY", urlVar: "ARCEE_BASE_URL", KeyURL: "https://chat.arcee.ai"},
		{ID: "gmi", Name: "GMI Cloud", BaseURL: "https://api.gmi-serving.com/v1",
			KeyVar: "GMI_API_KEY", KeyURL: "https://console.gmicloud.ai"},
		{ID: "stepfun", Name: "StepFun", BaseURL: "https://api.stepfun.ai/v1",
			KeyVar: "STEPFUN_API_KEY", KeyURL: "https://platform.stepfun.ai"},
		// Last of those with a key, because many have HF_TOKEN set for downloads.
		{ID: "huggingface", Name: "Hugging Face", BaseURL: "https://router.huggingface.co/v1", aliases: []string{"hf"},
			KeyVar: "HF_TOKEN", urlVar: "HF_BASE_URL", KeyURL: "https://huggingface.co/settings/tokens"},
		{ID: custom, Name: "Custom endpoint", aliases: []string{"local"}, urlVar: "OPENAI_BASE_URL"},
	}
}

// needsSignIn reports whether a provider takes only OAuth or a cloud identity.
func needsSignIn(name string) bool {
	return slices.Contains(strings.Fields("nous openai-codex copilot bedrock vertex azure-foundry xai-oauth qwen-oauth"), name)
}

// isSignInAddress reports whether base belongs to such a provider.
func isSignInAddress(base string) bool {
	return slices.ContainsFunc(
		[]string{"https://inference-api.nousresearch.com", "https://chatgpt.com", "https://api.githubcopilot.com"},
		func(address string) bool { return sameOrigin(address, base) })
}

var knownVendors = sync.OnceValue(Vendors)

func findVendor(match func(Vendor) bool) (Vendor, bool) {
	all := knownVendors()
	if i := slices.IndexFunc(all, match); i >= 0 {
		return all[i], true
	}
	return Vendor{}, false
}

func vendorNamed(name string) (Vendor, bool) {
	return findVendor(func(v Vendor) bool { return v.ID == name || slices.Contains(v.aliases, name) })
}

// vendorAt finds the hosted vendor that an address belongs to.
func vendorAt(base string) (Vendor, bool) {
	if v, ok := findVendor(func(v Vendor) bool { return !v.Local && v.isDefault(base) }); ok {
		return v, true
	}
	return findVendor(func(v Vendor) bool { return !v.Local && sameOrigin(v.BaseURL, base) })
}

// isDefault reports whether base is the vendor's usual address or a shorter form of it.
func (v Vendor) isDefault(base string) bool {
	return sameOrigin(v.BaseURL, base) && strings.HasPrefix(v.BaseURL+"/", strings.TrimRight(base, "/")+"/")
}

func (v Vendor) keyVars() []string {
	if v.KeyVar == "" {
		return nil
	}
	return append([]string{v.KeyVar}, v.moreKeyVars...)
}

func (v Vendor) key(cfg *config.Config) string {
	key, _ := v.findKey(cfg)
	return key
}

// findKey returns the key with its variable, or else the variable to set.
func (v Vendor) findKey(cfg *config.Config) (key, variable string) {
	const signInToken = "sk-ant-oat" // from a Claude subscription; the API does not take it as a key
	for _, name := range v.keyVars() {
		if key := strings.TrimSpace(cfg.Env(name)); key != "" && !strings.HasPrefix(key, signInToken) {
			return key, name
		}
	}
	return "", v.KeyVar
}

// address is where the vendor is reached when config.yaml does not say.
func (v Vendor) address(cfg *config.Config, key string) string {
	name := v.urlVar
	if prefix, ok := strings.CutSuffix(v.KeyVar, "_API_KEY"); ok && name == "" {
		name = prefix + "_BASE_URL"
	}
	if name != "" && cfg.Env(name) != "" {
		return cfg.Env(name)
	}
	for prefix, base := range v.urlByKey {
		if strings.HasPrefix(key, prefix) {
			return base
		}
	}
	return v.BaseURL
}

// makes reports whether model is one of the vendor's own.
func (v Vendor) makes(model string) bool {
	model = strings.TrimPrefix(strings.ToLower(model), v.maker)
	return slices.ContainsFunc(v.families, func(f string) bool { return strings.HasPrefix(model, f) })
}

// ownName turns a router's id for one of the vendor's models into the vendor's.
func (v Vendor) ownName(model string) string {
	if !v.makes(model) {
		return model
	}
	if model = strings.TrimPrefix(model, v.maker); v.dashed {
		return strings.ReplaceAll(model, ".", "-")
	}
	return model
}
