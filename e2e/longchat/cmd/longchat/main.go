// Longchat stores a conversation for the front end's tests.
package main

import (
	"flag"
	"log"

	"hermes/e2e/longchat"
)

func main() {
	home := flag.String("home", "", "the Hermes home")
	dir := flag.String("dir", "", "the chat's folder")
	title := flag.String("title", "Long chat", "the chat's title")
	messages := flag.Int("messages", 10_000, "how many messages it has")
	python := flag.Bool("python", false, "store a short one in Python Hermes's database instead")
	flag.Parse()
	if *python {
		if err := longchat.WritePython(*home, *title); err != nil {
			log.Fatal(err)
		}
		return
	}
	if err := longchat.Write(*home, *dir, *title, *messages); err != nil {
		log.Fatal(err)
	}
}
