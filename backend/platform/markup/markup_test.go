package markup

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"
)

const sample = "## Plan\n\n**Do** `this`, then [that](https://a.test/x_y).\n\n1. one\n   - inner\n2. two\n   ```sh\n   ls\n   ```\n\n| k | value |\n|---|---|\n| 日本 | 3 |\n\n> a_b"

func TestDialects(t *testing.T) {
	const table = "k    │ value\n日本 │ 3"
	wide := strings.Repeat("|a", 4000) + "\n" + strings.Repeat("|-", 4000) + strings.Repeat("\na", 4000)
	for _, c := range [][2]string{
		{Plain(sample), "Plan\n\nDo this, then that (https://a.test/x_y).\n\n1. one\n   • inner\n2. two\nls\n\n" + table + "\n\n> a_b"},
		{Discord(sample), "## Plan\n\n**Do** `this`, then [that](<https://a.test/x_y>).\n\n1. one\n   • inner\n2. two\n```sh\nls\n```\n\n```\n" + table + "\n```\n\n> a\\_b"},
		{Slack(sample), "*Plan*\n\n*Do* `this`, then <https://a.test/x_y|that>.\n\n1. one\n   • inner\n2. two\n```\nls\n```\n\n```\n" + table + "\n```\n\n> a_b"},
		{Mattermost(sample), "## Plan\n\n**Do** `this`, then [that](<https://a.test/x_y>).\n\n1. one\n   - inner\n2. two\n   ```sh\n   ls\n   ```\n\n| k | value |\n|---|---|\n| 日本 | 3 |\n\n> a\\_b"},
		{Discord("see https://a.test/x_y_z"), "see https://a.test/x_y_z"},
		{Plain("a\r\nb \\&amp; &amp;lt; C:\\dir"), "a\nb &amp; &lt; C:\\dir"},
		{Slack("bob@a.test runs `npm i @scope/x`"), "bob@a.test runs `npm i @scope/x`"},
		{Plain(strings.Repeat("1. > ", 9000) + "**a**"), strings.Repeat("1. > ", 9000) + "**a**"},
		{Plain(wide), wide},
		{HTML("![cat](https://a.test/c.png) [x](javascript:alert(1)) <i>"), `<p><a href="https://a.test/c.png">cat</a> <a href="">x</a> &lt;i&gt;</p>`},
	} {
		if c[0] != c[1] {
			t.Errorf("got\n%s\nwant\n%s", c[0], c[1])
		}
	}
}

func TestRangesCountUTF16(t *testing.T) {
	got, ranges := Telegram("😀 **a [b](https://a.test)**\x03\x01")
	if want := []Range{{Bold, 3, 3, ""}, {Link, 5, 1, "https://a.test"}}; got != "😀 a b" || !slices.Equal(ranges, want) {
		t.Errorf("%q has %v", got, ranges)
	}
}

// prose returns the text outside code, as a reader of CommonMark finds it.
func prose(markdown string) string {
	var b strings.Builder
	source := []byte(markdown)
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if t, ok := n.(*ast.Text); !ok || n.Parent().Kind() == ast.KindCodeSpan {
			b.WriteByte(' ')
		} else if entering {
			b.Write(t.Value(source))
		}
		return ast.WalkContinue, nil
	})
	return resolve([]byte(b.String()))
}

func TestNoTextPingsOrBreaksARange(t *testing.T) {
	pieces := strings.Split("@all|@|all|<!here>|<@U1>|`|``|```|\n|\n\n|\n    | |*|**|_|~~|> |- |1. |# |[|](|)|![|<|>|\\|&#64;|&#1;|https://a.test/|tg://user?id=1|😀|\x02|a", "|")
	pieces = append(pieces, "|", "\n|-|\n")
	crowd := regexp.MustCompile(`(^|[^a-zA-Z0-9])@all\b`)
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 25).Draw(t, "pieces"), "")
		if out := Slack(source); strings.Contains(out, "<!") || strings.Contains(out, "<@") {
			t.Fatalf("Slack gets %q", out)
		}
		if out := Mattermost(source); crowd.MatchString(prose(out)) {
			t.Fatalf("Mattermost gets %q", out)
		}
		if out := HTML(source); strings.Contains(out, "<img") {
			t.Fatalf("the HTML is %q", out)
		}
		out, ranges := Telegram(source)
		for _, r := range ranges {
			if r.Start < 0 || r.Length <= 0 || r.Start+r.Length > Length(out) || r.Style == Link && !strings.HasPrefix(r.Detail, "https://") {
				t.Fatalf("%q has %v", out, r)
			}
		}
		if strings.ContainsAny(out, "\x01\x02\x03") {
			t.Fatalf("Telegram gets %q", out)
		}
	})
}
