package post

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"hermes/backend/fsutil"
)

const (
	// A file is searched a piece at a time, and the pieces overlap by more than a secret's length in any encoding.
	pieceSize, overlap = 512 << 10, 32 << 10

	mostUnpacked = 1 << 30
	// mostInnerZip is lower because a zip is read from its end, and so must be held whole.
	mostInnerZip = 64 << 20
	mostNested   = 8
)

var errUnsearched = errors.New("it unpacks to more than can be searched for credentials")

// checkContent refuses a file with a secret or a private key in it, or in what it unpacks to.
func checkContent(path string, data []byte, mask func(string) string) error {
	if strings.EqualFold(filepath.Ext(path), ".pem") && !isPublic(data) {
		return errCredentials
	}
	s := search{mask: mask, left: mostUnpacked, piece: make([]byte, pieceSize)}
	s.plain(bytes.NewReader(data)) // an archive too, which may be damaged, or have something after it
	switch packing(data) {
	case "":
	case "zip":
		s.zip(data, 0)
	default:
		s.file("", bytes.NewReader(data), 0)
	}
	s.flush()
	return s.refusal
}

// packing goes by how a file starts, whatever it is called.
func packing(head []byte) string {
	has := func(at int, mark string) bool { return bytes.HasPrefix(head[min(at, len(head)):], []byte(mark)) }
	switch {
	case has(0, "PK\x03\x04"):
		return "zip"
	case has(0, "\x1f\x8b\x08"):
		return "gzip"
	case has(0, "BZh") && has(4, "1AY&SY"):
		return "bzip2"
	case has(257, "ustar\x00") || has(257, "ustar  \x00"):
		return "tar"
	}
	return ""
}

// search reads an archive that is damaged or encrypted as far as that goes, and so has no use for the errors of reading.
type search struct {
	mask func(string) string
	// left is how many more bytes may be unpacked.
	left  int
	piece []byte
	// text gathers many small files for one call of mask.
	text    strings.Builder
	refusal error
}

func (s *search) refuse(why error) {
	if s.refusal == nil {
		s.refusal = why
	}
}

func (s *search) spend(n int) {
	if s.left -= n; s.left < 0 {
		s.refuse(errUnsearched)
	}
}

func (s *search) file(name string, r io.Reader, depth int) {
	const header = 512
	in := bufio.NewReader(r)
	head, _ := in.Peek(header)
	s.spend(header)
	switch kind := packing(head); {
	case len(head) > 0 && alwaysCredentials(name):
		s.refuse(fmt.Errorf("%w: %.100q", errCredentials, name))
	case depth > mostNested:
		s.refuse(errUnsearched)
	case kind == "zip":
		data, _ := io.ReadAll(io.LimitReader(in, mostInnerZip+1))
		if s.spend(len(data)); len(data) > mostInnerZip {
			s.refuse(errUnsearched)
		}
		s.zip(data, depth)
	case kind == "gzip":
		if unpacked, err := gzip.NewReader(in); err == nil {
			s.file(unpacked.Name, unpacked, depth+1)
		}
	case kind == "bzip2":
		s.file("", bzip2.NewReader(in), depth+1)
	case kind == "tar":
		s.tar(tar.NewReader(in), depth)
	default:
		s.plain(in)
	}
}

func (s *search) tar(files *tar.Reader, depth int) {
	for s.refusal == nil {
		header, _ := files.Next()
		if header == nil {
			return
		}
		s.file(header.Name, files, depth+1)
	}
}

func (s *search) zip(data []byte, depth int) {
	archive, _ := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if archive == nil {
		return
	}
	for _, f := range archive.File {
		if f.UncompressedSize64 > 0 && alwaysCredentials(f.Name) { // even if it cannot be opened
			s.refuse(fmt.Errorf("%w: %.100q", errCredentials, f.Name))
		}
		if s.refusal != nil {
			return
		}
		if r, err := f.Open(); err == nil {
			s.file(f.Name, r, depth+1)
			r.Close()
		}
	}
}

func (s *search) plain(r io.Reader) {
	var mark []byte // of UTF-16, which every piece needs
	for kept := 0; s.refusal == nil; kept = copy(s.piece, s.piece[pieceSize-overlap:]) {
		n, err := io.ReadFull(r, s.piece[kept:])
		piece := s.piece[:kept+n]
		if kept == 0 && isBinaryKey(piece) {
			s.refuse(errCredentials)
		} else if kept == 0 && (bytes.HasPrefix(piece, []byte("\xff\xfe")) || bytes.HasPrefix(piece, []byte("\xfe\xff"))) {
			mark = bytes.Clone(piece[:2])
		}
		s.add(piece)
		if mark != nil {
			text, _ := fsutil.Decode(append(mark[:2:2], piece...))
			s.add([]byte(text))
		}
		if bytes.IndexByte(piece, 0) >= 0 { // wide letters with no mark, as when PowerShell adds to a log
			s.add(bytes.ReplaceAll(piece, []byte{0}, nil))
		}
		if s.spend(n); err != nil {
			return
		}
	}
}

func (s *search) add(text []byte) {
	s.text.Write(text)
	if s.text.WriteByte('\n'); s.text.Len() >= pieceSize {
		s.flush()
	}
}

func (s *search) flush() {
	if text := s.text.String(); holdsPrivateKey(text) || s.mask(text) != text {
		s.refuse(errCredentials)
	}
	s.text.Reset()
}
