package config

import "time"

// Voice holds the settings of the microphone and the speaker.
type Voice struct {
	// InputDevice also holds wake_word.input_device. Empty means the system's choice.
	InputDevice  string        `yaml:"input_device"`
	OutputDevice string        `yaml:"output_device"`
	MaxRecording time.Duration `yaml:"max_recording_seconds"`
	// Silence is the pause that ends a request.
	Silence time.Duration `yaml:"silence_duration"`
	// AutoTTS has the replies to typed messages read aloud too.
	AutoTTS bool `yaml:"auto_tts"`
	// BargeIn lets the wake word cut a reply short.
	BargeIn     bool     `yaml:"barge_in"`
	StopPhrases []string `yaml:"stop_phrases"`
	// RecordKey is for the terminal.
	RecordKey string `yaml:"record_key"`
}

// WakeWord holds the settings of "Hey Hermes".
type WakeWord struct {
	Enabled bool   `yaml:"enabled"`
	Phrase  string `yaml:"phrase"`
	// Sensitivity is the score that wakes, so a higher one is stricter.
	Sensitivity     float64 `yaml:"sensitivity"`
	StartNewSession bool    `yaml:"start_new_session"`
}

// STT holds the settings of speech to text.
type STT struct {
	Enabled  bool   `yaml:"enabled"`
	Provider string `yaml:"provider"`
	Language string `yaml:"language"`
	Command  string `yaml:"command"`
	// Providers also holds the sections right under stt. Names are lower case.
	Providers map[string]SpeechProvider `yaml:"providers"`
}

// TTS holds the settings of text to speech.
type TTS struct {
	Provider string  `yaml:"provider"`
	Speed    float64 `yaml:"speed"`
	// Providers also holds the sections right under tts. Names are lower case.
	Providers map[string]SpeechProvider `yaml:"providers"`
}

// SpeechProvider has what any provider of either kind may be given.
type SpeechProvider struct {
	BaseURL    string        `yaml:"base_url"`
	APIKey     string        `yaml:"api_key"`
	Executable string        `yaml:"executable"`
	Command    string        `yaml:"command"`
	Timeout    time.Duration `yaml:"timeout"`
	Model      string        `yaml:"model"`
	ModelID    string        `yaml:"model_id"`
	Language   string        `yaml:"language"`
	Voice      string        `yaml:"voice"`
	VoiceID    string        `yaml:"voice_id"`
	Speed      float64       `yaml:"speed"`
}

func normalizeVoice(t tree) {
	for _, key := range []string{"stt", "tts"} {
		section, _ := t[key].(tree)
		named, _ := section["providers"].(tree)
		providers := lowerKeys(named)
		for name, value := range section {
			if entry, ok := value.(tree); ok && name != "providers" {
				merge(providers, tree{name: entry})
			}
		}
		if len(providers) > 0 {
			section["providers"] = providers
		}
	}
	older, _ := lookup(t, []string{"wake_word", "input_device"})
	if device, _ := lookup(t, []string{"voice", "input_device"}); device == nil && older != nil {
		put(t, []string{"voice", "input_device"}, older)
	}
}

func voiceSection() Section {
	return Section{"voice", "Voice", []Group{
		{"Wake word", wakeFields()},
		{"Microphone and speaker", deviceFields()},
		{"Speech to text", sttFields()},
		{"Spoken replies", ttsFields()},
	}}
}

func wakeFields() []Field {
	return []Field{{
		Key: "wake_word.enabled", Type: Switch, Default: false, Label: "Listen for “Hey Hermes”",
		Help: "Until it hears that, no sound is stored or leaves this computer.",
	}, {
		Key: "wake_word.sensitivity", Type: Number, Default: 0.6, Max: 1, Label: "Score that wakes it",
		Help: "Raise it if Hermes wakes by mistake, and lower it if it misses you.",
	}, {
		Key: "wake_word.start_new_session", Type: Switch, Default: true, Label: "A new chat for each request",
		Help: "Otherwise it goes to the chat that is open.",
	}, {
		Key: "voice.barge_in", Type: Switch, Default: true, Label: "Let it interrupt",
		Help: "Saying the wake word cuts a spoken reply short.",
	}, {
		Key: "voice.stop_phrases", Type: List, Label: "More ways to say “stop”", Blank: "never mind",
		Help: "Said alone, one of these stops the turn and is not sent.",
	}}
}

func deviceFields() []Field {
	return []Field{{
		Key: "voice.input_device", Type: Device, Label: "Microphone", Blank: "The system's",
		Help: "If it is unplugged, Hermes waits for it and uses no other.",
	}, {
		Key: "voice.output_device", Type: Device, Label: "Speaker", Blank: "The system's",
		Help: "For replies and chimes.",
	}, {
		Key: "voice.silence_duration", Type: Seconds, Default: 1.2, Max: 10, Label: "Pause that ends a request",
		Help: "Lengthen it if Hermes answers before you have finished.",
	}, {
		Key: "voice.max_recording_seconds", Type: Seconds, Default: 120, Min: 5, Max: 600, Label: "Longest recording",
		Help: "What you have said by then is used.",
	}}
}

func sttFields() []Field {
	return []Field{{
		Key: "stt.provider", Type: OneOf, open: true, Label: "Recogniser", Blank: "The first that is set up",
		Help: "Groq, OpenAI and Mistral need their keys in .env, and get your recordings.",
		Choices: []Choice{
			{"local", "whisper.cpp"}, {"groq", "Groq"}, {"openai", "OpenAI or compatible"}, {"mistral", "Mistral"}, {"command", "A command"},
		},
	}, {
		Key: "stt.language", Type: Text, Default: "en", Label: "Language",
		Help: "A code such as en or de, or auto.",
	}, {
		Key: "stt.local.model", Type: OneOf, open: true, Label: "Model for whisper.cpp", Blank: "Base",
		Help: "Larger ones are slower and make fewer mistakes.",
		Choices: []Choice{
			{"tiny", "Tiny"}, {"tiny.en", "Tiny, English"}, {"base.en", "Base, English"}, {"small", "Small"},
			{"small.en", "Small, English"}, {"medium", "Medium"}, {"large-v3-turbo", "Large, turbo"},
		},
	}, {
		Key: "stt.openai.base_url", Type: Text, Label: "Compatible recogniser", Blank: "OpenAI's own",
		Help: "The address of a server to use in OpenAI's place. Any key for it goes in stt.openai.api_key.",
	}, {
		Key: "stt.command", Type: Text, Label: "Command that transcribes", Blank: "my-asr {input_path}",
		Help: "It gets a WAV file as {input_path}, and prints the text.",
	}, {
		Key: "stt.enabled", Type: Switch, Default: true, Label: "Allow speech to text",
		Help: "Without it there is no dictation and no wake word.",
	}}
}

func ttsFields() []Field {
	return []Field{{
		Key: "tts.provider", Type: OneOf, open: true, Default: "system", Label: "Voice",
		Help:    "OpenAI and ElevenLabs need their keys in .env, and get the text that is spoken.",
		Choices: []Choice{{"system", "The system's"}, {"openai", "OpenAI or compatible"}, {"elevenlabs", "ElevenLabs"}, {"piper", "Piper"}},
	}, {
		Key: "tts.speed", Type: Number, Default: 1, Max: 4, Label: "Speed",
		Help: "1 is the voice's own.",
	}, {
		Key: "voice.auto_tts", Type: Switch, Default: false, Label: "Read every reply aloud",
		Help: "In the open chat, and for typed messages too.",
	}, {
		Key: "tts.system.voice", Type: Text, Label: "System voice's name", Blank: "The default",
		Help: "One that say, Windows or espeak-ng lists.",
	}, {
		Key: "tts.openai.voice", Type: Text, Label: "OpenAI voice", Blank: "alloy",
		Help: "The model is in tts.openai.model, and a compatible server in tts.openai.base_url.",
	}, {
		Key: "tts.elevenlabs.voice_id", Type: Text, Label: "ElevenLabs voice", Blank: "George",
		Help: "Its id, from your voice library.",
	}, {
		Key: "tts.piper.voice", Type: Text, Label: "Piper voice", Blank: "~/voices/amy.onnx",
		Help: "The path of its .onnx file.",
	}}
}
