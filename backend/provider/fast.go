package provider

import "maps"

// Fast returns the route with its vendor's faster, dearer tier, if it has one.
func (r Route) Fast() (Route, bool) {
	if r.vendor.fast.body == nil {
		return r, false
	}
	r.extraBody, r.headers, r.fast = merged(r.vendor.fast.body, r.extraBody), merged(r.vendor.fast.headers, r.headers), true
	return r, true
}

// tier is what a request carries to ask for one.
type tier struct {
	body    map[string]any
	headers map[string]string
}

// merged lets the user's own values win.
func merged[V any](ours, theirs map[string]V) map[string]V {
	all := map[string]V{}
	maps.Copy(all, ours)
	maps.Copy(all, theirs)
	return all
}
