//go:build desktop

// Empty is a Wails window with one text field, which the benchmarks compare Hermes's with.
package main

import (
	"io"
	"log"
	"net/http"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
)

const page = `<!doctype html><html><head></head><body style="background: #fbfaf8">
<textarea autofocus style="position: fixed; left: 0; top: 40%; width: 100%; height: 60%"></textarea></body></html>`

func main() {
	serve := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, page) })
	if err := wails.Run(&options.App{Width: 1200, Height: 800, AssetServer: &assetserver.Options{Handler: serve}}); err != nil {
		log.Fatal(err)
	}
}
