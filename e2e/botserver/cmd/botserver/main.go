// Command botserver plays Telegram for tests that are not written in Go. It prints
// its variables, takes a botserver.Post from each line of input, and prints the chat's messages at each change.
package main

import (
	"context"
	"encoding/json"
	"os"

	"hermes/e2e/botserver"
)

func main() {
	bot := botserver.Start("telegram")
	defer bot.Close()
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	_ = out.Encode(bot.Env()) // the test fails without it
	go bot.Wait(context.Background(), func() bool { return out.Encode(bot.Messages(os.Args[1])) != nil })
	for {
		var post botserver.Post
		if in.Decode(&post) != nil {
			return
		}
		bot.Say(post)
	}
}
