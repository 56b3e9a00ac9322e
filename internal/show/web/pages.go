package web

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync"
	"text/template"
	"time"

	"hanoibot/internal/show/web/jsonapi"
)

// Files that are built in cannot fail to be read.
//
//go:embed page
var pageFiles embed.FS

// The system's own table is not used, because on Windows it can call a script plain text.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

var templates = sync.OnceValue(func() *template.Template { return template.Must(template.ParseFS(pageFiles, "page/*.html")) })

// render gives a page the parts that it shares with the others. Nothing from a request goes into it.
func render(page string) []byte {
	var text bytes.Buffer
	if err := templates().ExecuteTemplate(&text, page+".html", page); err != nil {
		panic(err)
	}
	return text.Bytes()
}

func pageRoutes() []jsonapi.Route {
	routes := []jsonapi.Route{
		{Pattern: "GET /{$}", Handler: serveFixed(".html", render("index"))},
		{Pattern: "GET /favicon.ico", Handler: serveFile("page/favicon.svg")},
	}
	for _, page := range []string{"stage", "operator", "play", "solver", "challenge"} {
		routes = append(routes, jsonapi.Route{Pattern: "GET /" + page, Handler: serveFixed(".html", render(page))})
	}
	_ = fs.WalkDir(pageFiles, "page", func(file string, _ fs.DirEntry, _ error) error {
		if kind := path.Ext(file); kind != ".html" && contentTypes[kind] != "" {
			routes = append(routes, jsonapi.Route{Pattern: "GET /static" + strings.TrimPrefix(file, "page"), Handler: serveFile(file)})
		}
		return nil
	})
	return routes
}

// answerLostBrowser answers a browser at an address that has nothing. People type "/Stage"
// and "/stage/", and cannot read a refusal in JSON on a phone.
func (s *Server) answerLostBrowser(w http.ResponseWriter, r *http.Request) {
	meant := *r
	meant.URL = &url.URL{Path: path.Clean(strings.ToLower(r.URL.Path)), RawQuery: r.URL.RawQuery}
	if _, pattern := s.mux.Handler(&meant); pattern == "GET "+meant.URL.Path {
		http.Redirect(w, r, meant.URL.String(), http.StatusFound)
		return
	}
	w.Header().Set("Content-Type", contentTypes[".html"])
	w.WriteHeader(http.StatusNotFound)
	_, _ = w.Write(render("lost")) // It fails only if the client has left.
}

func serveFile(file string) http.HandlerFunc {
	content, _ := pageFiles.ReadFile(file)
	return serveFixed(path.Ext(file), content)
}

// serveFixed serves content that lasts as long as the program. Browsers keep it,
// and ask each time whether it is still the same.
func serveFixed(extension string, content []byte) http.HandlerFunc {
	sum := sha256.Sum256(content)
	packed := sync.OnceValue(func() []byte { return jsonapi.Pack(content, gzip.DefaultCompression) })
	return func(w http.ResponseWriter, r *http.Request) {
		header, body := w.Header(), content
		header.Set("Content-Type", contentTypes[extension])
		header.Set("Cache-Control", "no-cache")
		header.Set("ETag", fmt.Sprintf(`W/"%x"`, sum[:12]))
		if jsonapi.AgreeOnGzip(header, r) {
			body = packed()
		}
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
	}
}
