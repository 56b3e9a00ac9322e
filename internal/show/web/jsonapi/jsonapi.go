// Package jsonapi is what every route of the API has in common: a strict reading
// of the query and the body, and one form for answers and for refusals.
package jsonapi

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
)

// Route is a handler, and the requests that it answers.
type Route struct {
	// Pattern is a method and a path, as http.ServeMux takes them.
	Pattern string
	Handler http.HandlerFunc
}

// Get makes a route that takes the named parameters. An error is bad input, unless it is a [Refusal].
func Get[Answer any](path string, answer func(*Request) (Answer, error), query ...string) Route {
	return newRoute("GET "+path, query, answer)
}

// Send makes a route that takes a body, and no parameters. A Body without fields may be left out.
func Send[Body, Answer any](pattern string, answer func(*Request, Body) (Answer, error)) Route {
	return newRoute(pattern, nil, func(r *Request) (none Answer, err error) {
		var body Body
		if r.body, err = readBody(r.Request); err == nil {
			err = r.Decode(&body)
		}
		if err != nil {
			return none, err
		}
		return answer(r, body)
	})
}

func newRoute[Answer any](pattern string, keys []string, answer func(*Request) (Answer, error)) Route {
	prepare := func(r *Request) (_ reply, err error) {
		defer func() {
			if r.encoded != nil {
				r.encoded()
			}
		}()
		if r.Query, err = readQuery(r.URL.RawQuery, keys); err != nil {
			return reply{}, err
		}
		value, err := answer(r)
		if err != nil {
			return reply{}, err
		}
		return encode(r.Status, value, r.encoded != nil && strings.Contains(r.Header.Get("Accept-Encoding"), "gzip")), nil
	}
	return Route{Pattern: pattern, Handler: func(w http.ResponseWriter, r *http.Request) {
		reply, err := prepare(&Request{Request: r, Status: http.StatusOK})
		if refusal, ok := errors.AsType[Refusal](err); ok {
			Refuse(w, refusal.Status, err.Error())
		} else if err != nil {
			Refuse(w, http.StatusBadRequest, err.Error())
		} else {
			reply.send(w)
		}
	}}
}

// Refusal is an error whose status is not 400.
type Refusal struct {
	Status int
	Text   string
}

func (r Refusal) Error() string { return r.Text }

// Write answers with a value.
func Write(w http.ResponseWriter, status int, value any) { encode(status, value, false).send(w) }

// Refuse answers with an error.
func Refuse(w http.ResponseWriter, status int, text string) {
	switch status {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	case http.StatusRequestEntityTooLarge:
		// Otherwise the server reads the rest of the body before it answers.
		w.Header().Set("Connection", "close")
	}
	Write(w, status, map[string]string{"error": text})
}

// leastPackedBytes is about one packet, below which packing saves nothing.
const leastPackedBytes = 1400

type reply struct {
	status  int
	content []byte
	packed  bool
}

func encode(status int, value any, mayPack bool) reply {
	content, err := json.Marshal(value)
	if err != nil {
		panic(err) // Every answer is plain data.
	}
	content = append(content, '\n')
	if !mayPack || len(content) < leastPackedBytes {
		return reply{status, content, false}
	}
	return reply{status, Pack(content, gzip.BestSpeed), true}
}

// Pack compresses at one of gzip's levels.
func Pack(content []byte, level int) []byte {
	var buffer bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&buffer, level)
	_, _ = packer.Write(content) // A buffer takes everything.
	_ = packer.Close()
	return buffer.Bytes()
}

func (r reply) send(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	if r.packed {
		w.Header().Set("Content-Encoding", "gzip")
		w.Header().Set("Vary", "Accept-Encoding")
	}
	w.WriteHeader(r.status)
	_, _ = w.Write(r.content) // It fails only if the client has left.
}
