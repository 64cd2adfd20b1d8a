#!/bin/sh
# Makes the packages in build/dist, and installs from a checkout. The Makefile
# runs it once the front end is built, and sets VERSION, TAGS and LDFLAGS_GO.
set -eu
umask 022

here=build/release
dist=$PWD/build/dist
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# fill TEMPLATE [SED OPTIONS...] prints a template with the version in it.
fill() {
	template=$1 release=${VERSION%%[!0-9.]*}
	shift
	sed -e "s/@VERSION@/$VERSION/" -e "s/@RELEASE@/$release/" -e "s/@COMMAS@/$(echo "$release" | tr . ,)/" "$@" "$here/$template"
}

# papers FOLDER PROGRAM [NOTICE...] writes the licence, and the notices of what the program holds.
papers() {
	folder=$1
	shift
	mkdir -p "$folder"
	cp LICENSE "$folder/"
	go run ./build/notices "$@" >"$folder/THIRD-PARTY-NOTICES.txt"
}

# put MODE FILE PLACE replaces a file without writing into it, which a running program would refuse.
put() {
	mkdir -p "$(dirname "$3")"
	rm -f "$3"
	cp "$2" "$3"
	chmod "$1" "$3"
}

# pack NAME KIND turns the folder $work/NAME into an archive.
pack() {
	mkdir -p "$dist"
	rm -f "$dist/$1.$2"
	case $2 in
	zip) (cd "$work" && zip -qrX "$dist/$1.zip" "$1") ;;
	tar.gz) tar -C "$work" --owner=0 --group=0 --numeric-owner --sort=name -czf "$dist/$1.tar.gz" "$1" ;;
	esac
	rm -r "${work:?}/$1"
	echo "build/dist/$1.$2"
}

do_install() {
	papers "$1/share/doc/hermes" build/bin/hermes
	put 755 build/bin/hermes "$1/bin/hermes"
	if [ "$(uname -s)" = Linux ]; then
		put 644 $here/hermes.desktop "$1/share/applications/hermes.desktop"
		put 644 frontend/public/icon.svg "$1/share/icons/hicolor/scalable/apps/hermes.svg"
		put 644 $here/icon.png "$1/share/icons/hicolor/512x512/apps/hermes.png"
	fi
}

do_uninstall() {
	rm -f "$1/bin/hermes" "$1/share/applications/hermes.desktop" \
		"$1/share/icons/hicolor/scalable/apps/hermes.svg" "$1/share/icons/hicolor/512x512/apps/hermes.png"
	rm -rf "$1/share/doc/hermes"
}

do_linux() {
	name=hermes-$VERSION-linux-$(go env GOARCH) root=$work/debian/hermes
	do_install "$work/$name"
	mkdir -p "$root/DEBIAN"
	cp -R "$work/$name" "$root/usr"
	pack "$name" tar.gz

	mv "$root/usr/share/doc/hermes/LICENSE" "$root/usr/share/doc/hermes/copyright"
	touch "$work/debian/control" # without which dpkg-shlibdeps does not start
	libraries=$(cd "$work" && dpkg-shlibdeps --warnings=0 -O "$root/usr/bin/hermes")
	arch=$(dpkg --print-architecture)
	fill control -e "s/@ARCH@/$arch/" -e "s/@SIZE@/$(du -sk "$root/usr" | cut -f1)/" -e "s/@LIBRARIES@/${libraries#*=}/" >"$root/DEBIAN/control"
	(cd "$root" && find usr -type f -exec md5sum {} + >DEBIAN/md5sums)
	dpkg-deb --root-owner-group -Zgzip -z6 --build "$root" "$dist/hermes_${VERSION}_$arch.deb" >/dev/null
	echo "build/dist/hermes_${VERSION}_$arch.deb"
}

do_headless() {
	for target; do
		os=${target%/*} arch=${target#*/}
		name=hermes-headless-$VERSION-$os-$arch exe="" kind=tar.gz
		[ "$os" != windows ] || exe=.exe kind=zip
		CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -ldflags "$LDFLAGS_GO" -o "$work/$name/hermes$exe" .
		papers "$work/$name" "$work/$name/hermes$exe"
		pack "$name" $kind
	done
}

# link_windows FILE [LINKER FLAG] builds the whole app. Sound needs cgo.
link_windows() {
	CGO_ENABLED=1 CC=x86_64-w64-mingw32-gcc GOOS=windows GOARCH=amd64 \
		go build -trimpath -tags "$TAGS" -ldflags "$LDFLAGS_GO ${2:-} -extldflags '$work/resources.o'" -o "$1" .
}

# A Windows program either has a console or does not, so there is one of each.
do_windows() {
	name=hermes-$VERSION-windows-amd64
	for size in 16 24 32 48 256; do
		rsvg-convert -w $size -h $size -o "$work/$size.png" frontend/public/icon.svg
	done
	(cd "$work" && icotool --create -o hermes.ico 16.png 24.png 32.png 48.png --raw=256.png)
	fill hermes.rc | x86_64-w64-mingw32-windres -I "$work" -I $here -O coff -o "$work/resources.o"
	link_windows "$work/$name/hermes.exe"
	link_windows "$work/$name/hermes-desktop.exe" -H=windowsgui
	papers "$work/$name" "$work/$name/hermes.exe" "The mingw-w64 runtime=/usr/share/doc/mingw-w64-common/copyright"
	pack "$name" zip
}

do_macos() {
	name=hermes-$VERSION-darwin-$(go env GOARCH)
	app=$work/$name/Hermes.app
	put 755 build/bin/hermes "$app/Contents/MacOS/hermes"
	papers "$app/Contents/Resources" build/bin/hermes
	fill Info.plist >"$app/Contents/Info.plist"
	sips -s format icns $here/icon.png --out "$app/Contents/Resources/hermes.icns" >/dev/null
	codesign --force --sign - "$app" # with no identity; macOS ties the microphone's permission to a signature
	pack "$name" zip
}

do_checksums() {
	cd "$dist"
	shasum -a 256 hermes* >SHA256SUMS
}

step=$1
shift
"do_$step" "$@"
