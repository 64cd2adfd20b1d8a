package engine

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/setup"
)

const allowPrivate = "security:\n  allow_private_urls: true\n"

// serve answers each "METHOD /path" with a text, which may start with the status 400.
func (u *user) serve(replies map[string]string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent, _ := io.ReadAll(r.Body)
		reply, ok := replies[r.Method+" "+r.URL.RequestURI()]
		if !ok {
			w.WriteHeader(http.StatusNotFound)
		} else if reply, ok = strings.CutPrefix(reply, "400 "); ok {
			w.WriteHeader(http.StatusBadRequest)
		}
		_, _ = io.WriteString(w, strings.NewReplacer("$SENT", string(sent), "$HERE", "http://"+r.Host).Replace(reply))
	}))
	u.Cleanup(server.Close)
	return server.URL
}

// outcome runs a turn of one call.
func (u *user) outcome(name string, a args) chat.Message {
	u.Helper()
	messages := u.turn("go", call(name, a), say("done")).Messages
	return messages[len(messages)-2]
}

func (u *user) setVariable(name, value string) {
	u.Helper()
	u.must(u.engine.Form().Change(name, setup.Value{Text: value}))
}

func blankPNG() string {
	var out bytes.Buffer
	_ = png.Encode(&out, image.NewGray(image.Rect(0, 0, 40, 20)))
	return out.String()
}

func TestReadingPages(t *testing.T) {
	u := newUser(t, "")
	var long strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&long, "línea %d\n", i+1)
	}
	site := u.serve(map[string]string{"GET /": "<title>Tea</title><h1>Green</h1>", "GET /long": long.String()})
	refused := u.outcome("web_extract", args{"urls": []string{site}})
	u.has(refused.Text, "security.allow_private_urls")
	u.equal(refused.Failed, true)

	u.configure(allowPrivate)
	read := u.outcome("web_extract", args{"urls": []string{site, site + "/gone", site + "/long"}})
	u.has(read.Text, `"title":"Tea","content":"# Green"`, "404", `línea 1\n`, `línea 1123\n\n[... lines 1124 to 2660 omitted ...]\nlínea 2661\n`, "línea 3000", "offset=1124")
	u.equal(read.Details.Summary, "31,899 characters, 1 page failed")
	var saved string
	u.must(json.Unmarshal([]byte(`"`+regexp.MustCompile(`is in (.*\.md)`).FindStringSubmatch(read.Text)[1]+`"`), &saved))
	u.has(u.outcome("read_file", args{"path": saved, "offset": 1124, "limit": 1}).Text, "línea 1124")
	u.has(u.outcome("web_extract", args{"urls": make([]string, 6)}).Text, "1 to 5 addresses")
}

func TestTheWebToolsStayTerse(t *testing.T) {
	u := newUser(t, "")
	u.turn("hi", say("hello"))
	var request struct{ Tools []json.RawMessage }
	u.must(json.Unmarshal(u.lastRequest().Body, &request))
	size := 0
	for i, name := range u.lastRequest().Tools {
		if name == "web_extract" || name == "vision_analyze" {
			size += len(request.Tools[i])
		}
	}
	if t.Log(size, "bytes"); size == 0 || size > 750 {
		t.Errorf("they take %d bytes", size)
	}
	u.lacks(strings.Join(u.lastRequest().Tools, " "), "web_search", "image_generate", "ha_")
}

func TestAKeyFromSettingsBringsSearch(t *testing.T) {
	const key = "tvly-0123456789abcdef"
	u := newUser(t, "")
	u.must(config.SetEnv(u.home, "TAVILY_BASE_URL", u.serve(map[string]string{"POST /search": `{"results":[{"url":"u","title":"T","content":"C"}]}`})))
	u.has(fmt.Sprint(u.engine.Form().Change("TAVILY_API_KEY", setup.Value{Text: "Bearer " + key})), "a space")
	u.has(fmt.Sprint(u.engine.Form().Change("SEARXNG_URL", setup.Value{Text: "nas:8080"})), "whole address")
	u.setVariable("TAVILY_API_KEY", " "+key+"\n")
	u.equal(fmt.Sprint(u.engine.Form().Entries()["TAVILY_API_KEY"]), fmt.Sprint(setup.Entry{Changed: true}))
	u.has(u.outcome("web_search", args{"query": "tea"}).Text, `{"data":{"web":[{"url":"u","title":"T","description":"C"}]}`)
	u.has(u.outcome("web_search", args{"query": key}).Text, "not sent")
	u.setVariable("TAVILY_API_KEY", "")
	u.has(u.outcome("web_search", args{"query": "tea"}).Text, "no tool named")
}

func TestLookingAtImages(t *testing.T) {
	u := newUser(t, allowPrivate)
	u.write("a.png", blankPNG())
	site := u.serve(map[string]string{"GET /a": blankPNG()})
	for _, source := range []string{"a.png", site + "/a", "data:image/png;base64," + base64.StdEncoding.EncodeToString([]byte(blankPNG()))} {
		seen := u.outcome("vision_analyze", args{"image_url": source, "question": "?"})
		shown, err := os.ReadFile(seen.Details.Picture)
		u.must(err)
		u.equal(string(shown), blankPNG())
		u.equal(string(seen.Images[0].Data), blankPNG())
	}
	u.has(u.outcome("vision_analyze", args{"image_url": "notes.txt", "question": "?"}).Text, "not a PNG")
	u.has(u.outcome("vision_analyze", args{"image_url": "a.png", "question": "?", "region": []int{1, 2}}).Text, "four numbers")

	u.configure("  supports_vision: false")
	u.has(u.outcome("vision_analyze", args{"image_url": "a.png", "question": "?"}).Text, "cannot see images", "auxiliary.vision")
}

func TestAnotherModelLooks(t *testing.T) {
	u := newUser(t, "  supports_vision: false\nauxiliary:\n  vision:\n    model: seeing-model")
	u.write("a.png", blankPNG())
	state := u.turn("go", call("vision_analyze", args{"image_url": "a.png", "question": "Which colour?", "region": []int{0, 0, 9, 9}}),
		step{When: "Which colour?", Text: "Black."}, say("done"))
	u.has(u.sent(), `"analysis":"Black."`)
	u.equal(len(state.Messages[2].Images), 0)
	u.equal(u.requests(false)[0].Model, "seeing-model")
	u.equal(u.requests(false)[0].Last().Images, 1)
}

func TestAnImageThatIsMadeIsKept(t *testing.T) {
	u := newUser(t, allowPrivate)
	u.setVariable("FAL_KEY", "key")
	u.must(config.SetEnv(u.home, "FAL_BASE_URL", u.serve(map[string]string{
		"POST /fal-ai/flux-2/klein/9b": `{"status_url":"$HERE/status","response_url":"$HERE/result"}`,
		"GET /status":                  `{"status":"COMPLETED"}`, "GET /result": `{"images":[{"url":"$HERE/file"}]}`, "GET /file": blankPNG(),
	})))
	u.has(u.outcome("image_generate", args{"prompt": "a hat", "image_url": "gone.png"}).Text, "there is no file")
	made := u.outcome("image_generate", args{"prompt": "a cat"}).Details.Picture
	data, err := os.ReadFile(made)
	u.must(err)
	u.equal(string(data), blankPNG())
	listed, err := u.engine.Artifacts(t.Context(), chat.ImageArtifact, "", 9)
	u.must(err)
	u.equal(len(listed), 1)
	u.equal(listed[0].Target, made)
}

func TestHomeAssistant(t *testing.T) {
	const lamp = `{"entity_id":"light.lamp","state":"on","attributes":{"friendly_name":"Lamp","brightness":80,"access_token":"peek"}}`
	u := newUser(t, "")
	u.setVariable("HASS_TOKEN", "token")
	u.setVariable("HASS_URL", u.serve(map[string]string{
		"GET /api/states": "[" + lamp + `,{"entity_id":"sensor.living_room_heat","state":"21","attributes":{"unit_of_measurement":"°C"}},
			{"entity_id":"light.porch","state":"off"}]`,
		"POST /api/template": "light.lamp,switch.tv;Living Room\n;Attic", "GET /api/states/light.lamp": lamp,
		"GET /api/services":                                        `[{"domain":"light","services":{"turn_off":{},"turn_on":{"fields":{"more":{"fields":{"flash":{"required":true,"selector":{"text":null}}}}}}}}]`,
		"POST /api/services/light/turn_on":                         `[{"entity_id":"light.lamp","state":"on","attributes":{"friendly_name":"Lamp"}}]`,
		"POST /api/services/weather/get_forecasts":                 `400 {"message":"Add ?return_response to query parameters."}`,
		"POST /api/services/weather/get_forecasts?return_response": `{"changed_states":[],"service_response":$SENT}`,
	})+"/")
	u.has(u.outcome("ha_list_entities", args{"area": "living room"}).Text, `"count":2`, "light.lamp: on (Lamp) in Living Room", "21 °C")
	u.has(u.outcome("ha_list_entities", args{"domain": "Light"}).Text, `"count":2`, "light.porch")
	state := u.outcome("ha_get_state", args{"entity_id": "light.lamp"}).Text
	u.has(state, `"brightness":80`)
	u.lacks(state, "peek")
	u.has(u.outcome("ha_get_state", args{"entity_id": "../config"}).Text, "not an entity's id")
	u.has(u.outcome("ha_list_services", args{}).Text, `"light":"turn_off turn_on"`)
	u.has(u.outcome("ha_list_services", args{"domain": "light"}).Text, `"flash":"Required. `)
	u.has(u.outcome("ha_call_service", args{"domain": "light", "service": "turn_on", "entity_id": "light.lamp"}).Text, "light.lamp: on")
	u.has(u.outcome("ha_call_service", args{"domain": "light", "service": "turn_on", "entity_id": "light.lump"}).Text, "no entity light.lump")
	u.has(u.outcome("ha_call_service", args{"domain": "weather", "service": "get_forecasts", "data": `{"type":"daily"}`}).Text, `"response":{"type":"daily"}`)

	u.start("open up", call("ha_call_service", args{"domain": "Lock", "service": "unlock", "entity_id": "lock.door"}), say("no"))
	q := u.question()
	u.has(q.Approval.Reasons[0], "lock.unlock", "lock.door")
	u.must(u.chat.Answer(q.ID, chat.Answer{Choice: chat.Deny}))
	u.equal(u.idle().Activity.Failure == nil, true)
}

func TestAnImagePastTheLimitsIsNotLookedAt(t *testing.T) {
	u := newUser(t, "")
	u.write("heavy.png", "")
	u.must(os.Truncate(filepath.Join(u.dir, "heavy.png"), 32<<20+1))
	u.write("wide.gif", "GIF89a\x41\x1f\x40\x1f\x00\x00\x00")
	u.has(u.outcome("vision_analyze", args{"image_url": "heavy.png", "question": "?"}).Text, "limit of 32 MiB")
	u.has(u.outcome("vision_analyze", args{"image_url": "wide.gif", "question": "?"}).Text, "8001 by 8000 pixels, over the limit of 64 million")
}
