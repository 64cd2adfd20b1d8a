package bridge

import (
	"reflect"
	"testing"
)

func TestABrowserCanCallAllThatTheWindowCan(t *testing.T) {
	services := Services(t.Context(), nil)
	d, count := newDispatcher(services), 0
	for _, service := range services {
		owner := reflect.TypeOf(service)
		for m := range owner.Methods() {
			count++
			if _, ok := d[owner.Elem().Name()+"."+m.Name]; !ok {
				t.Errorf("methods.go lacks (*%s).%s", owner.Elem().Name(), m.Name)
			}
		}
	}
	if len(methods()) != count {
		t.Errorf("methods.go lists %d methods, and the services have %d", len(methods()), count)
	}
}
