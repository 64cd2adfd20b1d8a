package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"hermes/backend/browser/browsertest"
	"hermes/e2e/modelserver"
)

// withBrowser gives the user a browser that can reach only this machine.
func (u *user) withBrowser() {
	settings := browsertest.Settings(u)
	u.configure(fmt.Sprintf("browser:\n  executable: %q\n  args: [%q]\n  command_timeout: 120\n", settings.Executable, settings.Args[0]))
}

// browse plays a model that makes some calls, and returns what it was told of each.
func (u *user) browse(calls ...step) []string {
	u.Helper()
	u.withBrowser()
	u.model.Script(calls...)
	u.ask("do it")
	var results []string
	for _, m := range u.lastRequest().Messages {
		if m.Role == "tool" {
			results = append(results, strings.NewReplacer(`\"`, "'", `"`, "'").Replace(m.Text))
		}
	}
	if len(results) != len(calls) {
		u.Fatalf("%d calls got these results: %q", len(calls), results)
	}
	return results
}

func visit(url string) step        { return call("browser_navigate", args{"url": url}) }
func click(ref string) step        { return call("browser_click", args{"ref": ref}) }
func typeIn(ref, text string) step { return call("browser_type", args{"ref": ref, "text": text}) }

var (
	onCDN     = regexp.MustCompile(`https://cdn\.jsdelivr\.net/npm(/.+?)@[\d.]+/`)
	integrity = regexp.MustCompile(`integrity="[^"]*"`)
)

// servePackages serves those of e2e/pages as they were published, except that pages get their libraries from there too.
func (u *user) servePackages(site *http.ServeMux) string {
	root := filepath.Join("pages", "node_modules")
	if _, err := os.Stat(root); err != nil {
		u.Skip("the pages are not installed; run make test-packages")
	}
	site.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if html, err := os.ReadFile(filepath.Join(root, filepath.FromSlash(r.URL.Path))); err == nil && strings.HasSuffix(r.URL.Path, ".html") {
			_, _ = w.Write(integrity.ReplaceAll(onCDN.ReplaceAll(html, []byte("$1/")), nil))
			return
		}
		http.FileServer(http.Dir(root)).ServeHTTP(w, r)
	})
	server := httptest.NewServer(site)
	u.Cleanup(server.Close)
	return server.URL
}

func TestFillingInAdminLTEsWizard(t *testing.T) {
	u := newUser(t)
	const password = "s3cret-passw0rd"
	got := u.browse(
		visit(u.servePackages(http.NewServeMux())+"/admin-lte/dist/index.html"), click("lnk-forms"), click("lnk-wizard"),
		typeIn("inp-email-required", "ada@example.com"), click("btn-next"),
		typeIn("inp-username-required", "ada"), typeIn("inp-password-required", password), typeIn("inp-confirm-password", password),
		click("btn-next"), typeIn("sel-role-required", "Engineering"), click("inp-email-required"),
	)
	u.has(got[0], "[lnk-forms] link 'Forms'", "'More info' near 'Bounce Rate'")
	u.lacks(got[0], "lnk-wizard", "Count Dracula") // in a folded menu, and in a pane that is slid aside
	u.has(got[1], "'added':[", "{'ref':'lnk-wizard'")
	u.has(got[2], "Form Wizard", "'navigated':true", "[btn-previous] button 'Previous' disabled")
	u.has(got[4], "'appeared':['Username must be at least 3 characters.'")
	u.has(got[8], "'appeared':['Tell us about yourself'", "{'ref':'btn-previous','disabled':false}", "'removed':['inp-email-required'")
	u.has(got[9], "{'ref':'sel-role-required','value':'Engineering'}")
	u.has(got[10], "no longer on the page")
	u.lacks(strings.Join(got, "\n"), password)
}

func TestAdminLTEsTableAndBoard(t *testing.T) {
	u := newUser(t)
	site := u.servePackages(http.NewServeMux()) + "/admin-lte/dist"
	got := u.browse(
		visit(site+"/tables/data.html"), click("el-role"), typeIn("inp-filter-rows", "noah"),
		visit(site+"/pages/kanban.html"), call("browser_click", args{"ref": "text=Document hreflang setup", "action": "drag", "to": "text=Wire up profile page avatar upload"}),
	)
	u.has(got[1], "clicked el-role", "Admin")
	u.has(got[2], "'gone':[")
	u.lacks(got[2], "Noah Evans")
	u.has(got[4], "dragged", "'appeared':['2 Backlog','3 To do']", "'reordered':[", "Document hreflang setup")
}

const petAPI = `{"openapi":"3.0.0","info":{"title":"Pets","version":"1"},"paths":{
	"/api/pets":{"post":{"summary":"Add a pet","requestBody":{"content":{"application/json":{"schema":{"type":"object"}}}},"responses":{"200":{"description":"Added"}}}},
	"/api/pets/{id}":{"get":{"summary":"Find a pet","parameters":[{"name":"id","in":"path","required":true,"schema":{"type":"integer"}}],"responses":{"200":{"description":"Found"}}}}}}`

func TestCallingAnAPIThroughSwaggerUI(t *testing.T) {
	u := newUser(t)
	site := http.NewServeMux()
	for pattern, text := range map[string]string{
		"/openapi.json": petAPI,
		"/swagger-ui-dist/swagger-initializer.js": `SwaggerUIBundle({ url: "/openapi.json", dom_id: "#swagger-ui", validatorUrl: null })`,
	} {
		site.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) })
	}
	site.HandleFunc("POST /api/pets", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "Stored %s as pet 7", body)
	})
	got := u.browse(
		visit(u.servePackages(site)+"/swagger-ui-dist/index.html"),
		click("btn-post-api-pets-add-a-pet"), click("btn-try-it-out"), typeIn("textarea", `{"name":"Rex"}`), click("btn-execute"),
		click("btn-get-api-pets-id-find-a"), click("btn-try-it-out-1"), typeIn("inp-id", "8"), click("btn-execute-1"),
	)
	u.has(got[0], "Pets", "[btn-post-api-pets-add-a-pet]")
	u.has(got[1], "btn-try-it-out")
	u.has(got[4], "Stored {'name':'Rex'} as pet 7")
	u.has(got[8], "'failed_requests':['GET /api/pets/8: 404']")
}

func TestAScreenshotReachesTheModelInEveryFormat(t *testing.T) {
	for _, format := range []string{modelserver.ChatCompletions, modelserver.Responses, modelserver.Messages} {
		t.Run(format, func(t *testing.T) {
			u := newUser(t)
			u.format = format
			u.write("page.html", "<h1>Hello</h1>")
			got := u.browse(visit("page.html"), call("browser_vision", args{"question": "How does it look?"}))
			u.has(got[1], "screenshot_path")
			u.has(string(u.lastRequest().Body), "image/jpeg", "/9j/")
		})
	}
}

func TestWithNobodyToAskOnlyTheProjectsFilesAreUploaded(t *testing.T) {
	u := newUser(t)
	u.write("page.html", `<input type=file aria-label=Attachment>`)
	u.write("~/diary.txt", "private")
	upload := func(file string) step { return call("browser_click", args{"ref": "file-attachment", "files": file}) }
	got := u.browse(visit("page.html"), upload("~/diary.txt"), upload("notes.txt"))
	u.has(got[1], "needs approval (upload of a file from outside the project)")
	u.has(got[2], "'value':'notes.txt'")
	if tools := u.lastRequest().Tools; slices.Contains(tools, "browser_cdp") || slices.Contains(tools, "open_preview") {
		t.Errorf("a one-shot run is offered %v", tools)
	}
}
