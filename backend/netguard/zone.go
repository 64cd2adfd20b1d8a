// Package netguard keeps addresses that a model or a page chose from reaching
// the user's own network, or the service that gives a cloud machine its credentials.
package netguard

import (
	"errors"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// Why an address is refused.
var (
	ErrMetadata = errors.New("that is a cloud metadata address, which hands out credentials, so it is refused")
	ErrPrivate  = errors.New("that address is on this machine or a private network, so it is refused unless the user turns on security.allow_private_urls")
)

// Zone is where an address leads.
type Zone int

// The zones.
const (
	Public Zone = iota
	Private
	Metadata
)

// Where clouds give a machine its credentials, besides 169.254.0.0/16.
var (
	MetadataHosts = []string{"metadata", "metadata.google.internal", "metadata.goog", "instance-data", "instance-data.ec2.internal"}
	MetadataIPs   = []string{"100.100.100.200", "168.63.129.16", "192.0.0.192", "fd00:ec2::23", "fd00:ec2::254", "fd20:ce::254"}
)

// unrouted are the ranges that are not on the internet, though netip calls them global.
// 198.18.0.0/15 is left out, since VPN clients give its addresses to public names.
var unrouted = []string{"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "240.0.0.0/4", "::/96", "64:ff9b:1::/48", "fec0::/10"}

// ZoneOf classifies an address.
func ZoneOf(ip netip.Addr) Zone {
	ip = unwrap(ip.WithZone(""))
	switch {
	case ip.Is4() && ip.IsLinkLocalUnicast() || slices.Contains(MetadataIPs, ip.String()):
		return Metadata
	case !ip.IsGlobalUnicast() || ip.IsPrivate() || slices.ContainsFunc(unrouted, func(prefix string) bool { return within(ip, prefix) }):
		return Private
	}
	return Public
}

func within(ip netip.Addr, prefix string) bool { return netip.MustParsePrefix(prefix).Contains(ip) }

// unwrap returns the IPv4 address that a gateway would pass an IPv6 one on to.
func unwrap(ip netip.Addr) netip.Addr {
	switch b := ip.As16(); {
	case within(ip, "64:ff9b::/96"): // NAT64
		return netip.AddrFrom4([4]byte(b[12:]))
	case within(ip, "2002::/16"): // 6to4
		return netip.AddrFrom4([4]byte(b[2:]))
	}
	return ip.Unmap()
}

// A Rule says why a connection may not be made, or returns nil if it may.
type Rule func(netip.AddrPort) error

// NoMetadata is the Rule for a user who allows private addresses.
func NoMetadata(to netip.AddrPort) error {
	if ZoneOf(to.Addr()) == Metadata {
		return ErrMetadata
	}
	return nil
}

// PublicOnly is the usual Rule.
func PublicOnly(to netip.AddrPort) error {
	if ZoneOf(to.Addr()) == Private {
		return ErrPrivate
	}
	return NoMetadata(to)
}

// PrivateName reports whether a name has a meaning only inside some network.
func PrivateName(host string) bool {
	i := strings.LastIndex(host, ".")
	return i < 0 || slices.Contains([]string{"local", "internal", "lan", "home", "corp", "arpa"}, host[i+1:])
}

// ParseIP also reads the forms that browsers take for IPv4, such as 127.1, 0x7f000001 and 0177.0.0.1.
func ParseIP(host string) (netip.Addr, bool) {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip, true
	}
	parts := strings.Split(host, ".")
	if len(parts) > 4 {
		return netip.Addr{}, false
	}
	var value uint64
	for i, part := range parts {
		bits := 8
		if i == len(parts)-1 { // the last fills the remaining bytes
			bits = 32 - 8*i
		}
		n, err := strconv.ParseUint(part, 0, bits)
		if err != nil {
			return netip.Addr{}, false
		}
		value = value<<bits | n
	}
	return netip.AddrFrom4([4]byte{byte(value >> 24), byte(value >> 16), byte(value >> 8), byte(value)}), true
}
