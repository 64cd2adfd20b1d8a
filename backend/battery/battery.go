// Package battery says how full the machine's battery is.
package battery

// Status is the zero value on a machine that has none, or will not say.
type Status struct {
	Present bool
	Percent int
}
