package web

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"strings"

	"hanoibot/internal/show/web/jsonapi"
	"hanoibot/internal/text/words"
)

var securityHeaders = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
	"X-Content-Type-Options":       "nosniff",
	"X-Frame-Options":              "DENY",
	"Referrer-Policy":              "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Cache-Control":                "no-store",
}

// guard stands before every route.
type guard struct {
	// tokenSum is compared in place of the token, so that not even its length shows.
	tokenSum  [sha256.Size]byte
	address   *address
	listener  *listener
	crossSite http.CrossOriginProtection

	pages, api, challenges, guesses *rateLimit
}

func newGuard(token string, address *address, listener *listener) *guard {
	return &guard{
		tokenSum: sha256.Sum256([]byte(token)), address: address, listener: listener,
		// The bursts let 500 viewers behind one router arrive together.
		pages: newRateLimit(500, 10_000), api: newRateLimit(100, 1000), challenges: newRateLimit(1, 20), guesses: newRateLimit(1, 10),
	}
}

type operatorKey struct{}

func (g *guard) protect(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for name, value := range securityHeaders {
			w.Header().Set(name, value)
		}
		surplus := connectionOf(r).surplus
		if surplus || g.listener.crowded() {
			w.Header().Set("Connection", "close")
		}
		if !g.address.expects(r) {
			jsonapi.Refuse(w, http.StatusMisdirectedRequest,
				"this server does not go by the name "+words.Quote(r.Host)+"; use its address, or start it with --host and that name")
			return
		}
		if g.fromAnotherSite(r) {
			jsonapi.Refuse(w, http.StatusForbidden, "the request comes from another site; use this server's own pages")
			return
		}
		visitor := hostOf(r.RemoteAddr)
		isOperator, mayGuess := g.identify(r, visitor)
		switch {
		case isOperator:
			next(w, r.WithContext(context.WithValue(r.Context(), operatorKey{}, true)))
		case !mayGuess:
			w.Header().Set("Connection", "close")
			jsonapi.Refuse(w, http.StatusTooManyRequests, "too many wrong tokens have come from this address; wait a moment")
		case surplus:
			jsonapi.Refuse(w, http.StatusServiceUnavailable, "the server has too many connections; try again in a moment")
		case !g.limitFor(r).allow(visitor):
			jsonapi.Refuse(w, http.StatusTooManyRequests, "too many requests have come from this address; wait a moment")
		default:
			next(w, r)
		}
	}
}

// fromAnotherSite lets other sites link to the pages, and not even read the API.
func (g *guard) fromAnotherSite(r *http.Request) bool {
	judged := *r
	if strings.HasPrefix(r.URL.Path, "/api/") {
		judged.Method = http.MethodPost
	}
	return g.crossSite.Check(&judged) != nil
}

// identify looks at the token. An address that has used up its guesses is not told
// whether the next is right, except by Stop, which must always work.
func (g *guard) identify(r *http.Request, visitor string) (isOperator, mayGuess bool) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") || !strings.HasPrefix(r.URL.Path, operatorPath) {
		return false, true
	}
	sum := sha256.Sum256([]byte(strings.TrimSpace(token)))
	if subtle.ConstantTimeCompare(sum[:], g.tokenSum[:]) == 0 {
		return false, g.guesses.allow(visitor)
	}
	allowed := r.URL.Path == stopPath || g.guesses.hasRoom(visitor)
	return allowed, allowed
}

func (g *guard) limitFor(r *http.Request) *rateLimit {
	switch path := r.URL.Path; {
	case path == challengesPath:
		return g.challenges
	case path != eventsPath && strings.HasPrefix(path, "/api/"), path == "/healthz":
		return g.api
	}
	return g.pages
}

func operatorOnly(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Context().Value(operatorKey{}) == nil {
			w.Header().Set("WWW-Authenticate", "Bearer")
			jsonapi.Refuse(w, http.StatusUnauthorized, "the operator's token is missing or wrong; it is in the file that hanoi serve names as it starts")
			return
		}
		next(w, r)
	}
}
