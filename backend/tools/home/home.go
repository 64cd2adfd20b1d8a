// Package home has the tools for Home Assistant.
package home

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"hermes/backend/approval"
	"hermes/backend/chat"
	"hermes/backend/config"
	ha "hermes/backend/homeassistant"
	"hermes/backend/rest"
	"hermes/backend/tool"
)

// maxEntities keeps a large house from filling the context.
const maxEntities = 300

type (
	entitiesArgs struct {
		Domain string `json:"domain,omitempty" jsonschema:"Such as light or sensor"`
		Area   string `json:"area,omitempty"`
	}
	stateArgs struct {
		Entity string `json:"entity_id"`
	}
	servicesArgs struct {
		Domain string `json:"domain,omitempty"`
	}
	callArgs struct {
		Domain  string         `json:"domain"`
		Service string         `json:"service"`
		Entity  string         `json:"entity_id,omitempty"`
		Data    map[string]any `json:"data,omitempty" jsonschema:"The service's fields"`
	}
)

// Tools returns the homeassistant toolset.
func Tools(settings func() *config.Config) []tool.Tool {
	return []tool.Tool{
		define(settings, listEntities, tool.Spec[entitiesArgs]{
			Name: "ha_list_entities", ReadOnly: true, Description: "List the devices and sensors in the user's Home Assistant, with their states.",
		}),
		define(settings, getState, tool.Spec[stateArgs]{
			Name: "ha_get_state", ReadOnly: true, Description: "Get a Home Assistant entity's state and attributes.",
		}),
		define(settings, listServices, tool.Spec[servicesArgs]{
			Name: "ha_list_services", ReadOnly: true, Description: "List Home Assistant's services, or one domain's with their fields.",
		}),
		define(settings, callService, tool.Spec[callArgs]{
			Name: "ha_call_service", Action: risk, Description: "Control a device through a Home Assistant service, such as light and turn_on.",
		}),
	}
}

func define[A any](settings func() *config.Config, run func(context.Context, ha.Client, A) (tool.Result, error), spec tool.Spec[A]) tool.Tool {
	spec.Toolset = "homeassistant"
	spec.Check = func() error {
		_, err := ha.For(settings())
		return err
	}
	spec.Run = func(ctx context.Context, _ tool.Call, a A) (tool.Result, error) {
		client, err := ha.For(settings())
		if err != nil {
			return tool.Result{}, err
		}
		return run(ctx, client, a)
	}
	return tool.New(spec)
}

// fold gives a name the spelling of Home Assistant's ids.
func fold(name string) string { return strings.Join(strings.Fields(strings.ToLower(name)), "_") }

func line(s ha.State) string {
	text := strings.TrimSpace(fmt.Sprint(s.Entity, ": ", s.State, " ", s.Text("unit_of_measurement")))
	if name := s.Text("friendly_name"); name != "" {
		text += " (" + name + ")"
	}
	return text
}

func listEntities(ctx context.Context, c ha.Client, a entitiesArgs) (tool.Result, error) {
	states, err := c.States(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	areas, _ := c.Areas(ctx) // without them, names still tell
	lines := []string{}
	for _, s := range states {
		// An entity in no area often has one in its name.
		area, where := areas[s.Entity], s.Entity+" "+s.Text("friendly_name")
		text := line(s)
		if area != "" {
			where, text = area, text+" in "+area
		}
		if (a.Domain == "" || strings.HasPrefix(s.Entity, fold(a.Domain)+".")) && strings.Contains(fold(where), fold(a.Area)) {
			lines = append(lines, text)
		}
	}
	slices.Sort(lines)
	shown := lines[:min(len(lines), maxEntities)]
	value := map[string]any{"count": len(lines), "entities": shown}
	if len(lines) == 0 || len(shown) < len(lines) {
		value["areas"] = slices.Compact(slices.Sorted(maps.Values(areas)))
		value["note"] = fmt.Sprintf("%d of %d entities are shown. Choose others by domain or area.", len(shown), len(states))
	}
	return tool.Result{Value: value, Details: chat.Details{Summary: english.Plural(len(lines), "entity", ""), Output: strings.Join(shown, "\n")}}, nil
}

func getState(ctx context.Context, c ha.Client, a stateArgs) (tool.Result, error) {
	state, err := c.State(ctx, fold(a.Entity))
	delete(state.Attributes, "access_token") // a camera's, which opens its stream
	delete(state.Attributes, "entity_picture")
	return tool.Result{Value: state, Details: chat.Details{Summary: strings.TrimSpace(state.State + " " + state.Text("unit_of_measurement"))}}, err
}

func listServices(ctx context.Context, c ha.Client, a servicesArgs) (tool.Result, error) {
	domains, err := c.Services(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	names := map[string]string{}
	for _, d := range domains {
		names[d.Domain] = strings.Join(slices.Sorted(maps.Keys(d.Services)), " ")
		if d.Domain != fold(a.Domain) {
			continue
		}
		services := map[string]any{}
		for name, s := range d.Services {
			services[name] = struct {
				Description string            `json:"description,omitempty"`
				Fields      map[string]string `json:"fields,omitempty"`
			}{s.Description, explain(s.Fields)}
		}
		return tool.Result{Value: map[string]any{"services": services}, Details: chat.Details{Summary: english.Plural(len(services), "service", ""), Output: names[d.Domain]}}, nil
	}
	if a.Domain != "" {
		return tool.Result{}, fmt.Errorf("there is no domain %q; there are: %s", a.Domain, strings.Join(slices.Sorted(maps.Keys(names)), " "))
	}
	return tool.Result{Value: map[string]any{"domains": names}, Details: chat.Details{Summary: english.Plural(len(names), "domain", "")}}, nil
}

// explain gives each field a line. Groups are only for Home Assistant's own forms.
func explain(fields map[string]ha.Field) map[string]string {
	lines := map[string]string{}
	for name, f := range fields {
		if f.Fields != nil {
			maps.Copy(lines, explain(f.Fields))
			continue
		}
		if lines[name] = strings.TrimSpace(fmt.Sprintf("%s %.200s", f.Description, f.Selector)); f.Required {
			lines[name] = "Required. " + lines[name]
		}
	}
	return lines
}

// risk has a person asked about the services that run code, open the house or stop the server.
func risk(a callArgs) approval.Action {
	domain, service := fold(a.Domain), fold(a.Service)
	grave := strings.Fields(`shell_command command_line python_script pyscript rest_command hassio
		lock.unlock lock.open alarm_control_panel.alarm_disarm homeassistant.stop homeassistant.restart`)
	if !slices.Contains(grave, domain) && !slices.Contains(grave, domain+"."+service) {
		return approval.Action{}
	}
	return approval.Action{Unchecked: fmt.Sprintf("calls %s.%s in Home Assistant with %v", domain, service, a.data())}
}

func (a callArgs) data() map[string]any {
	data := map[string]any{}
	if maps.Copy(data, a.Data); a.Entity != "" {
		data["entity_id"] = a.Entity
	}
	return data
}

func callService(ctx context.Context, c ha.Client, a callArgs) (tool.Result, error) {
	// Home Assistant reports success for an entity that it does not have.
	for entity := range strings.SplitSeq(a.Entity, ",") {
		if entity = fold(entity); entity != "" && entity != "all" {
			if _, err := c.State(ctx, entity); err != nil {
				return tool.Result{}, err
			}
		}
	}
	outcome, err := c.Act(ctx, fold(a.Domain), fold(a.Service), a.data())
	if rest.StatusOf(err) == http.StatusBadRequest {
		err = fmt.Errorf("%w; ha_list_services has the services and their fields", err)
	}
	if err != nil {
		return tool.Result{}, err
	}
	changed := []string{}
	for _, s := range outcome.Changed {
		changed = append(changed, line(s))
	}
	value := map[string]any{"success": true, "changed": changed}
	if outcome.Response != nil {
		value["response"] = outcome.Response
	} else if len(changed) == 0 {
		value["note"] = "It was accepted, but no state has changed yet. Check with ha_get_state."
	}
	return tool.Result{Value: value, Details: chat.Details{Summary: fmt.Sprint(len(changed), " changed"), Output: strings.Join(changed, "\n")}}, nil
}
