package browser

import (
	"context"
	"errors"
	"net/netip"
	"strings"
	"testing"
)

// Nothing here touches the network: names come from this table.
func madeUpNames(_ context.Context, _, host string) ([]netip.Addr, error) {
	var ips []netip.Addr
	for ip := range strings.FieldsSeq(map[string]string{
		"site.example": "203.0.113.5", "sly.example": "203.0.113.5 169.254.169.254", "loop.example": "::ffff:127.0.0.1", "lan.example": "10.0.0.7",
	}[host]) {
		ips = append(ips, netip.MustParseAddr(ip))
	}
	if ips == nil {
		return nil, errors.New("no such host")
	}
	return ips, nil
}

func TestCheck(t *testing.T) {
	for _, c := range []struct {
		distant   bool
		want      error
		addresses string
	}{
		{false, ErrMetadata, `http://169.254.169.254/latest HTTPS://169.254.170.2 http://169.254.169.254.:80 http://2852039166
			http://0xA9FEA9FE http://0251.0376.0251.0376 http://169.254.43518 http://[::ffff:a9fe:a9fe] http://[FD00:EC2:0::254]
			http://Metadata.Google.Internal./ http://metadata http://100.100.100.200 http://sly.example http://a@b@169.254.169.254
			http://169.254.169.254\@site.example http://169.254.169.254/%zz http://169.254.169.254?%zz http:///169.254.169.254`},
		{false, ErrOwnPort, `http://127.0.0.1:9119 http://127.9.9.9:09119 http://[::1]:9119 http://0:9119 http://[::]:9119
			http://a.localhost.:9119 http://loop.example:9119`},
		{false, nil, `http://127.0.0.1:3000 http://site.example:9119 http://10.0.0.7 http://lan.example http://unknown.example
			http://169.254.169.254@site.example http://site.example/169.254.169.254 http://site.example#@metadata about:blank`},
		{true, ErrDistant, `http://127.0.0.1:3000 https://localhost http://10.0.0.7 http://172.16.0.1 https://192.168.1.1 http://100.64.0.1
			http://[fd12::1] http://[fe80::1] http://0.0.0.0 https://lan.example http://printer http://nas.local https://wiki.internal`},
		{true, ErrMetadata, `https://sly.example`},
		{true, nil, `https://site.example http://203.0.113.5`},
	} {
		for address := range strings.FieldsSeq(c.addresses) {
			if err := (rules{[]int{9119}, c.distant, madeUpNames}).check(t.Context(), address); !errors.Is(err, c.want) {
				t.Errorf("%s (distant: %v) gave %v, want %v", address, c.distant, err, c.want)
			}
		}
	}
}
