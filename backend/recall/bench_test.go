package recall

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"hermes/backend/chat"
	"hermes/backend/store"
)

// BenchmarkArchive has chats of 100 messages of 20 words, which are as unevenly common as those of a language.
func BenchmarkArchive(b *testing.B) {
	a, chats := newArchive(b), 0
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 1, 50_000)
	for _, size := range []int{100_000, 1_000_000} {
		for ; chats < size/100; chats++ {
			messages := make([]chat.Message, 100)
			for i := range messages {
				words := make([]string, 20)
				for j := range words {
					words[j] = "w" + strconv.FormatUint(zipf.Uint64(), 36) + "x"
				}
				messages[i] = said(strings.Join(words, " "))
			}
			if chats < 1000 && chats%100 == 0 {
				messages[50].Text += " src/needle.go"
			}
			a.add(fmt.Sprint(chats), messages...)
		}
		start := time.Now()
		a.must(Index(b.Context(), a.Store))
		indexing := time.Since(start)

		for name, run := range map[string]func(){
			"rare":   func() { a.find("src/needle.go") },
			"common": func() { a.find("w0x") },
			"list":   func() { _, err := a.List(100); a.must(err) },
			"open": func() {
				db, err := store.Open(a.path)
				a.must(err)
				a.must(db.Close())
			},
		} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				for b.Loop() {
					run()
				}
				b.ReportMetric(indexing.Seconds(), "s-to-index")
			})
		}
	}
}
