package web

import (
	"context"
	"maps"
	"net"
	"net/http"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	mostConnections, mostConnectionsPerAddress = 2000, 1400
	// A connection past those is kept just long enough to be told so, or to turn
	// out to be the operator's. The newest displace the oldest.
	mostSurplus, surplusLife = 256, 2 * time.Second
	// sendBuffer is small so that a slow viewer skips states, and does not fall behind by minutes.
	sendBuffer = 32 << 10

	mostAddresses = 4096
)

// rateLimit gives each address its own allowance.
type rateLimit struct {
	perS  rate.Limit
	burst int

	mu        sync.Mutex
	byAddress map[string]*rate.Limiter
	swept     time.Time
}

func newRateLimit(perS rate.Limit, burst int) *rateLimit {
	return &rateLimit{perS: perS, burst: burst, byAddress: map[string]*rate.Limiter{}}
}

func (l *rateLimit) allow(address string) bool   { return l.of(address).Allow() }
func (l *rateLimit) hasRoom(address string) bool { return l.of(address).Tokens() >= 1 }

func (l *rateLimit) of(address string) *rate.Limiter {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byAddress[address] == nil && len(l.byAddress) >= mostAddresses {
		if time.Since(l.swept) > time.Second {
			l.swept = time.Now()
			maps.DeleteFunc(l.byAddress, func(_ string, one *rate.Limiter) bool { return one.Tokens() >= float64(l.burst) })
		}
		if len(l.byAddress) >= mostAddresses {
			address = "" // All the rest share one allowance.
		}
	}
	if l.byAddress[address] == nil {
		l.byAddress[address] = rate.NewLimiter(l.perS, l.burst)
	}
	return l.byAddress[address]
}

// clientCount counts who is present, up to a limit for all and one for each address.
type clientCount struct {
	most, mostPerAddress int

	mu        sync.Mutex
	total     int
	byAddress map[string]int
}

func newClientCount(most, mostPerAddress int) *clientCount {
	return &clientCount{most: most, mostPerAddress: mostPerAddress, byAddress: map[string]int{}}
}

func (c *clientCount) enter(address string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.total >= c.most || c.byAddress[address] >= c.mostPerAddress {
		return false
	}
	c.total++
	c.byAddress[address]++
	return true
}

func (c *clientCount) leave(address string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.total--
	if c.byAddress[address]--; c.byAddress[address] == 0 {
		delete(c.byAddress, address)
	}
}

func (c *clientCount) count() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.total
}

// listener bounds the connections, and never stops accepting: the next may bring a stop.
type listener struct {
	net.Listener
	present *clientCount
	// surplus is a ring, which only Accept touches.
	surplus [mostSurplus]net.Conn
	next    int
}

func newListener(l net.Listener) *listener {
	return &listener{Listener: l, present: newClientCount(mostConnections, mostConnectionsPerAddress)}
}

// crowded says that idle connections should no longer be kept open.
func (l *listener) crowded() bool { return l.present.count() > l.present.mostPerAddress/2 }

func (l *listener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetWriteBuffer(sendBuffer) // The system's own size only makes slow viewers later.
	}
	if address := hostOf(conn.RemoteAddr().String()); l.present.enter(address) {
		return &connection{Conn: conn, leave: sync.OnceFunc(func() { l.present.leave(address) })}, nil
	}
	if oldest := l.surplus[l.next]; oldest != nil {
		_ = oldest.Close()
	}
	l.surplus[l.next], l.next = conn, (l.next+1)%mostSurplus
	timer := time.AfterFunc(surplusLife, func() { _ = conn.Close() })
	return &connection{Conn: conn, surplus: true, leave: func() { timer.Stop() }}, nil
}

type connection struct {
	net.Conn
	surplus bool
	leave   func()
}

func (c *connection) Close() error {
	c.leave()
	return c.Conn.Close()
}

// CloseWrite lets net/http end a connection without a reset, which would lose the refusal.
func (c *connection) CloseWrite() error {
	if tcp, ok := c.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return nil
}

type connectionKey struct{}

func withConnection(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, connectionKey{}, conn)
}

func connectionOf(r *http.Request) *connection {
	return r.Context().Value(connectionKey{}).(*connection)
}
