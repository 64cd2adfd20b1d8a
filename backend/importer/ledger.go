package importer

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"hermes/backend/config"
	"hermes/backend/fsutil"
)

const ledgerFile = "imported.json"

// A ledger records what has been brought from each agent. It holds digests and no content.
type ledger struct {
	Agents map[string]account `json:"agents"`
	// Limits are those of the memory that an import has raised, by their keys.
	Limits map[string]int `json:"limits,omitempty"`
}

type account struct {
	Source string `json:"source"`
	// Entries has the file that each note and rule came from, by its id.
	Entries map[string]string `json:"entries,omitempty"`
	// Values has a digest for each key of config.yaml and each path.
	Values map[string]string `json:"values,omitempty"`
}

func readLedger(path string) (ledger, error) {
	l := ledger{Agents: map[string]account{}, Limits: map[string]int{}}
	text, err := fsutil.ReadText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return l, nil
	} else if err == nil {
		err = json.Unmarshal([]byte(text), &l)
	}
	if err == nil && (l.Agents == nil || l.Limits == nil) {
		err = errors.New("a section is null")
	}
	if err != nil {
		return l, fmt.Errorf("%s is damaged, so repair or remove it: %w", path, err)
	}
	return l, nil
}

func (l ledger) write(path string) error {
	data, err := json.MarshalIndent(l, "", "  ")
	if err != nil {
		return err
	}
	return fsutil.WriteAtomic(path, append(data, '\n'), 0o600)
}

// Sources returns, by the agent's id, the folders that this program or Python Hermes has imported from.
func Sources(home config.Home) (map[string]string, error) {
	sources := map[string]string{}
	for _, name := range []string{"import-sync.json", ledgerFile} {
		l, err := readLedger(home.Path(name))
		if err != nil {
			return nil, err
		}
		for id, a := range l.Agents {
			if a.Source != "" {
				sources[id] = a.Source
			}
		}
	}
	return sources, nil
}

// digest is empty for nothing.
func digest(value any) string {
	if value == nil {
		return ""
	}
	data, _ := json.Marshal(value) // what cannot be written as JSON is nothing that we wrote
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%x", sum[:12])
}

func digestFiles(files []file) string {
	contents := map[string]any{}
	for _, f := range files {
		contents[f.name] = fmt.Sprintf("%x", sha256.Sum256(f.data))
	}
	if len(files) == 0 {
		return ""
	}
	return digest(contents)
}
