// Command modelserver runs the scripted model server until it is interrupted.
// The first line that it prints is its base URL. It is controlled over HTTP,
// below that URL or at the root:
//
//	POST /_script      append a step, or a list of steps
//	GET  /_requests    the requests so far
//	GET  /_rejections  why requests were rejected
//	POST /_release     let held replies finish
//	POST /_reset       forget steps, requests and rejections
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"

	"hermes/e2e/modelserver"
)

func main() {
	key := flag.String("key", "", "reject requests that lack this API key")
	flag.Parse()

	server, err := modelserver.Start()
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()
	server.RequireKey(*key)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	fmt.Println(server.URL)
	<-ctx.Done()
}
