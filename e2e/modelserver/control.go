package modelserver

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
)

// routeControls offers the Server's methods to tests in other processes.
func (s *Server) routeControls(mux *http.ServeMux, prefix string) {
	mux.HandleFunc("POST "+prefix+"/_script", func(w http.ResponseWriter, r *http.Request) {
		steps, err := readSteps(r.Body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		s.Script(steps...)
	})
	mux.HandleFunc("GET "+prefix+"/_requests", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusOK, nonNil(s.Requests()))
	})
	mux.HandleFunc("GET "+prefix+"/_rejections", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusOK, nonNil(s.Rejections()))
	})
	mux.HandleFunc("POST "+prefix+"/_release", func(http.ResponseWriter, *http.Request) { s.Release() })
	mux.HandleFunc("POST "+prefix+"/_reset", func(http.ResponseWriter, *http.Request) { s.Reset() })
}

// readSteps reads one step or a list of them. A misspelled field is an error.
func readSteps(r io.Reader) ([]Step, error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	if data = bytes.TrimSpace(data); bytes.HasPrefix(data, []byte("{")) {
		data = []byte("[" + string(data) + "]")
	}
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	var steps []Step
	err = dec.Decode(&steps)
	return steps, err
}
