package wire

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"hermes/backend/chat"
)

func allFormats() []Format { return []Format{ChatCompletions{}, Messages{}, Responses{}} }

func anyMessage() *rapid.Generator[chat.Message] {
	id := rapid.SampledFrom([]string{"a", "b", "", "functions.read:0"})
	return rapid.Custom(func(t *rapid.T) chat.Message {
		m := chat.Message{
			Role: rapid.SampledFrom([]chat.Role{chat.User, chat.Assistant, chat.Tool}).Draw(t, "role"),
			Text: rapid.SampledFrom([]string{"", "one", "two"}).Draw(t, "text"),
		}
		if m.Role == chat.Assistant {
			for _, id := range rapid.SliceOfN(id, 0, 2).Draw(t, "calls") {
				m.Calls = append(m.Calls, chat.ToolCall{ID: id, Name: "read", Args: "{}"})
			}
			if rapid.Bool().Draw(t, "thought") {
				m.Replay = &chat.Replay{Origin: "here", Blocks: []json.RawMessage{[]byte(`{"type":"thinking"}`)}}
			}
			return m
		}
		m.CallID, m.Kind = id.Draw(t, "id"), rapid.SampledFrom([]chat.Kind{"", chat.Steer}).Draw(t, "kind")
		if rapid.Bool().Draw(t, "image") {
			m.Images = []chat.Image{{MediaType: "image/png", Data: []byte{rapid.Byte().Draw(t, "pixel")}}}
		}
		return m
	})
}

func encodesAsNew(t rapid.TB, used *Encoder, f Format, r Request) {
	t.Helper()
	got, err := used.Encode(f, r)
	want, _ := new(Encoder).Encode(f, r)
	if err != nil || !bytes.Equal(got, want) || !json.Valid(got) {
		t.Fatalf("%v\n got %s\nwant %s", err, got, want)
	}
}

func TestAUsedEncoderSendsWhatANewOneWould(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var used Encoder
		formats := rapid.SampledFrom(allFormats())
		f, r := formats.Draw(t, "format"), Request{Origin: "here", Effort: "high", MaxTokens: 9000, Dialect: Dialect{CacheMarks: true}}
		r.Messages = rapid.SliceOfN(anyMessage(), 10, 20).Draw(t, "history")
		place := func(t *rapid.T) int { return rapid.IntRange(0, len(r.Messages)).Draw(t, "place") }
		t.Repeat(map[string]func(*rapid.T){
			"step": func(t *rapid.T) {
				r.Messages = append(r.Messages, rapid.SliceOfN(anyMessage(), 0, 8).Draw(t, "new")...)
			},
			"undo": func(t *rapid.T) { r.Messages = r.Messages[:len(r.Messages)-place(t)] },
			"compact": func(t *rapid.T) {
				r.Messages = slices.Replace(r.Messages, 0, place(t), anyMessage().Draw(t, "summary"))
			},
			"change": func(t *rapid.T) {
				if i := place(t); i < len(r.Messages) {
					r.Messages[i] = anyMessage().Draw(t, "other")
				}
			},
			"fall back": func(t *rapid.T) {
				f, r.Origin = formats.Draw(t, "format"), rapid.SampledFrom([]string{"here", "there"}).Draw(t, "origin")
			},
			"adapt": func(t *rapid.T) {
				quirk := rapid.SampledFrom([]*bool{&r.CacheMarks, &r.NoImages, &r.NeedsReasoning, &r.NeedsSignature}).Draw(t, "quirk")
				*quirk = !*quirk
			},
			"prefix": func(t *rapid.T) {
				r.System = rapid.SampledFrom([]string{"", "Be brief."}).Draw(t, "system")
				r.Tools = make([]chat.ToolSchema, rapid.IntRange(0, 1).Draw(t, "tools"))
			},
			"": func(t *rapid.T) { encodesAsNew(t, &used, f, r) },
		})
	})
}

func longTurn(steps int) []chat.Message {
	messages := []chat.Message{{Role: chat.User, Text: "Go."}}
	for i := range steps {
		id := fmt.Sprint("c", i)
		messages = append(messages, chat.Message{
			Role: chat.Assistant, Text: "Next.", Reasoning: "Hm.", Calls: []chat.ToolCall{{ID: id, Name: "read", Args: "{}"}},
			Replay: &chat.Replay{Blocks: []json.RawMessage{[]byte(`{"slot":"reasoning"}`)}},
		}, chat.Message{Role: chat.Tool, CallID: id, Text: "Read."})
	}
	return messages
}

// A field that comes to be sent, but that sentAlike does not compare, fails here.
func TestAnEncoderSeesAChangeToAnyField(t *testing.T) {
	for _, f := range allFormats() {
		for field := range reflect.TypeFor[chat.Message]().Fields() {
			for i := range 4 {
				var used Encoder
				r := Request{Messages: slices.Insert(longTurn(4), 3, chat.Message{Role: chat.User, Kind: chat.Steer, Text: "Faster."})}
				encodesAsNew(t, &used, f, r)
				switch v := reflect.ValueOf(&r.Messages[i]).Elem().FieldByIndex(field.Index); v.Kind() {
				case reflect.String:
					v.SetString("other")
				case reflect.Bool:
					v.SetBool(true)
				case reflect.Slice:
					v.Set(reflect.MakeSlice(v.Type(), 1, 1))
				case reflect.Pointer:
					v.Set(reflect.New(v.Type().Elem()))
				default:
					v.SetInt(7)
				}
				encodesAsNew(t, &used, f, r)
			}
		}
	}
}

// counting is a format that counts the messages which it translates.
type counting struct {
	Format
	messages *int
}

func (c counting) entries(d Dialect, round []chat.Message, marked bool) []any {
	*c.messages += len(round)
	return c.Format.entries(d, round, marked)
}

func TestALateStepEncodesOnlyTheLastRounds(t *testing.T) {
	for _, f := range allFormats() {
		var e Encoder
		c, messages := counting{f, new(int)}, longTurn(100)
		for _, history := range [][]chat.Message{messages[:len(messages)-2], messages} {
			*c.messages = 0
			if _, err := e.Encode(c, Request{Messages: history, Dialect: Dialect{CacheMarks: true}}); err != nil {
				t.Fatal(err)
			}
		}
		if *c.messages != 6 {
			t.Errorf("%s: %d messages were encoded, want the new two and the four that had cache marks", f.Name(), *c.messages)
		}
	}
}

func TestExtraFieldsMayReplaceOrDropAnything(t *testing.T) {
	for want, extra := range map[string]map[string]any{
		`{"messages":[{"role":"user","content":"Go."}]}`: {"model": nil, "stream": nil},
		`{"messages":"mine","model":"","stream":true}`:   {"messages": "mine"},
	} {
		got, err := new(Encoder).Encode(ChatCompletions{}, Request{Messages: longTurn(0), Extra: extra, Dialect: Dialect{NoStreamOptions: true}})
		if err != nil || string(got) != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}
