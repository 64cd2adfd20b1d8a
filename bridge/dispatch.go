package bridge

import (
	"encoding/json"
	"fmt"
	"reflect"
)

// dispatcher calls the services' methods by name, as Wails does in the window.
type dispatcher map[string]reflect.Value

func newDispatcher(services []any) dispatcher {
	d := dispatcher{}
	for _, service := range services {
		value := reflect.ValueOf(service)
		for method, bound := range value.Methods() {
			d[value.Type().Elem().Name()+"."+method.Name] = bound
		}
	}
	return d
}

func (d dispatcher) call(name string, args []json.RawMessage) (result any, err error) {
	method, ok := d[name]
	if !ok {
		return nil, fmt.Errorf("there is no method %q", name)
	}
	if want := method.Type().NumIn(); len(args) != want {
		return nil, fmt.Errorf("%s takes %d arguments, not %d", name, want, len(args))
	}
	in := make([]reflect.Value, len(args))
	for i, arg := range args {
		value := reflect.New(method.Type().In(i))
		if err := json.Unmarshal(arg, value.Interface()); err != nil {
			return nil, fmt.Errorf("%s, argument %d: %w", name, i+1, err)
		}
		in[i] = value.Elem()
	}
	for _, out := range method.Call(in) {
		if out.Type() == reflect.TypeFor[error]() {
			err, _ = reflect.TypeAssert[error](out)
		} else {
			result = out.Interface()
		}
	}
	return result, err
}
