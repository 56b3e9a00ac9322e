// Package browsertest drives the exhibition's pages in Chromium, against the real
// `hanoi serve`. The browser's protocol is slow to compile, so the tests are
// built only when asked for:
//
//	go test -tags browser ./internal/show/web/browsertest
package browsertest
