package netguard

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
)

// Gate puts a browser under the Guard. It runs a proxy on loopback until ctx ends, and returns
// the flags that send everything through it: frames, workers and WebSockets too.
func (g Guard) Gate(ctx context.Context) (flags []string, err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	quiet := log.New(io.Discard, "", 0)
	forward := &httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}, Transport: g, ErrorLog: quiet}
	server := &http.Server{ErrorLog: quiet, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect {
			g.tunnel(ctx, w, r.Host)
		} else {
			forward.ServeHTTP(w, r)
		}
	})}
	go func() { _ = server.Serve(listener) }()
	context.AfterFunc(ctx, func() { server.Close() })
	return []string{
		"--proxy-server=http://" + listener.Addr().String(),
		"--proxy-bypass-list=<-loopback>", // which would otherwise be reached directly
		"--webrtc-ip-handling-policy=disable_non_proxied_udp",
	}, nil
}

func (g Guard) tunnel(ctx context.Context, w http.ResponseWriter, address string) {
	far, err := g.dial(ctx, address)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer far.Close()
	defer context.AfterFunc(ctx, func() { far.Close() })()
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer near.Close()
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(far, buffered)
		far.Close()
	}()
	_, _ = io.Copy(near, far)
}
