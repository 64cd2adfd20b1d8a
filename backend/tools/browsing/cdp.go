package browsing

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"hermes/backend/approval"
	"hermes/backend/browser/drive"
	"hermes/backend/chat"
	"hermes/backend/tool"
)

type cdpArgs struct {
	Method string         `json:"method"`
	Params map[string]any `json:"params,omitempty"`
	Target string         `json:"target_id,omitempty"`
	Frame  string         `json:"frame_id,omitempty"`
}

func cdpTool(o Options) tool.Tool {
	return tool.New(tool.Spec[cdpArgs]{
		Name: "browser_cdp", Toolset: toolset,
		Description: "Send the page a raw DevTools Protocol command, as a last resort. The user is asked each time.",
		Check:       func() error { return cmp.Or(o.HasBrowser(), o.HasPerson()) },
		Action: func(a cdpArgs) approval.Action {
			if a.check() != nil { // it is refused, so there is nothing to ask
				return approval.Action{}
			}
			return approval.Action{Unchecked: "raw browser command " + a.Method}
		},
		Run: func(ctx context.Context, call tool.Call, a cdpArgs) (tool.Result, error) {
			if err := a.check(); err != nil {
				return tool.Result{}, err
			}
			value, err := o.pilot(call).Send(ctx, drive.Command{Method: a.Method, Params: a.Params, Frame: cmp.Or(a.Frame, a.Target)})
			if err != nil {
				return tool.Result{}, browserAdvice.explain(err)
			}
			return tool.Result{
				Value:   valueResult{Success: true, Result: o.bounded(value)},
				Details: chat.Details{Subject: a.Method, Summary: count(len(value), "byte"), Output: string(value)},
			}, nil
		},
	})
}

var (
	// openDomains concern one page. The others can open targets, reach files or turn the address guard off.
	openDomains = strings.Fields(`Accessibility Animation CacheStorage CSS DOM DOMDebugger DOMSnapshot DOMStorage Emulation
		IndexedDB Input Network Overlay Page Performance Profiler Runtime Storage`)
	openMethods = []string{"Browser.getVersion", "Target.getTargets"}

	closedMethods = map[string]string{
		"reaches local files; upload with browser_click": "DOM.setFileInputFiles DOM.getFileInfo Input.dispatchDragEvent",
		"could open any address; use browser_navigate":   "Page.navigate Network.loadNetworkResource Network.continueInterceptedRequest",
		"chooses where files are written":                "Page.setDownloadBehavior",
		"would disturb Hermes's own hold on the page": `Page.disable Runtime.disable Network.disable Page.createIsolatedWorld
			Page.removeScriptToEvaluateOnNewDocument Page.removeScriptToEvaluateOnLoad Page.setInterceptFileChooserDialog
			Runtime.addBinding Runtime.removeBinding Network.setRequestInterception`,
	}
	// worldParams could name the world of Hermes's own scripts.
	worldParams = []string{"contextId", "executionContextId", "uniqueContextId", "worldName"}
)

// check refuses a command that would give the agent more than the other tools do.
func (a cdpArgs) check() error {
	for reason, methods := range closedMethods {
		if slices.Contains(strings.Fields(methods), a.Method) {
			return fmt.Errorf("%s is refused, because it %s", a.Method, reason)
		}
	}
	if domain, _, _ := strings.Cut(a.Method, "."); !slices.Contains(openDomains, domain) && !slices.Contains(openMethods, a.Method) {
		return fmt.Errorf("%s is refused; the domains that can be used are %s", a.Method, strings.Join(openDomains, ", "))
	}
	for _, name := range worldParams {
		if _, given := a.Params[name]; given {
			return fmt.Errorf("the parameter %s is refused; commands run in the page's own world", name)
		}
	}
	return nil
}
