package bridge

import (
	"encoding/json"
	"fmt"
	"path"
	"reflect"
	"runtime"
)

// dispatcher calls the services' methods by name, as Wails does in the window.
type dispatcher map[string]method

// method takes its service as the first argument.
type method struct {
	reflect.Value
	service reflect.Value
}

func newDispatcher(services []any) dispatcher {
	byType := map[reflect.Type]reflect.Value{}
	for _, service := range services {
		byType[reflect.TypeOf(service)] = reflect.ValueOf(service)
	}
	d := dispatcher{}
	for _, m := range methods() {
		f := reflect.ValueOf(m)
		owner, symbol := f.Type().In(0), runtime.FuncForPC(f.Pointer()).Name()
		d[owner.Elem().Name()+path.Ext(symbol)] = method{f, byType[owner]}
	}
	return d
}

func (d dispatcher) call(name string, args []json.RawMessage) (result any, err error) {
	method, ok := d[name]
	if !ok {
		return nil, fmt.Errorf("there is no method %q", name)
	}
	if want := method.Type().NumIn() - 1; len(args) != want {
		return nil, fmt.Errorf("%s takes %d arguments, not %d", name, want, len(args))
	}
	in := []reflect.Value{method.service}
	for i, arg := range args {
		value := reflect.New(method.Type().In(i + 1))
		if err := json.Unmarshal(arg, value.Interface()); err != nil {
			return nil, fmt.Errorf("%s, argument %d: %w", name, i+1, err)
		}
		in = append(in, value.Elem())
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
