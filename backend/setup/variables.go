package setup

import (
	"errors"
	"fmt"
	"strings"

	"hermes/backend/config"
)

// variable is the entry of a field that .env holds. A secret's never has its value.
func (f Form) variable(field config.Field) Entry {
	value := f.Config.Env(field.Key)
	e := Entry{Changed: f.Config.InEnvFile(field.Key), Inherited: value != "" && !f.Config.InEnvFile(field.Key)}
	if field.Type == config.Address {
		e.Value.Text = f.show(value)
	}
	return e
}

func (f Form) changeVariable(field config.Field, text string) error {
	if text = strings.TrimSpace(text); text == "" {
		return config.UnsetEnv(f.Config.Home, field.Key)
	}
	if _, err := parse(field, text); err != nil {
		return err
	}
	if strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return errors.New("it has a space or another character that does not belong in it; copy it again")
	}
	if field.Type == config.Address && !strings.HasPrefix(text, "http://") && !strings.HasPrefix(text, "https://") {
		return fmt.Errorf("it must be a whole address, such as %s", field.Blank)
	}
	return config.SetEnv(f.Config.Home, field.Key, text)
}
