#!/bin/sh
# Runs `go test` with the given arguments for Windows, in a throwaway Wine prefix.
# WINDOWS_BASH may name the folder of a Git for Windows or an MSYS2, which Hermes
# then finds as Git Bash.
set -eu

WINEPREFIX=$(mktemp -d)
trap 'wineserver --kill; wineserver --wait; rm -rf "$WINEPREFIX"' EXIT
export WINEPREFIX WINEDEBUG=-all LC_ALL=C.UTF-8
# No .NET, no browser, and no entries in the user's menus.
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
unset DISPLAY WAYLAND_DISPLAY
drive=$WINEPREFIX/drive_c

# Wine's services start here and stay. Started by a test, they would hold its output open.
wineserver --persistent
wine wineboot --init >"$WINEPREFIX/boot.log" 2>&1 || { cat "$WINEPREFIX/boot.log" >&2 && exit 1; }

# Go takes random numbers from a library that Wine 8 lacks.
random=$drive/windows/system32/bcryptprimitives.dll
if [ ! -e "$random" ]; then
	printf 'LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$drive/random.def"
	x86_64-w64-mingw32-gcc -shared -nostdlib -Wl,-e,0 -o "$random" "$drive/random.def"
fi

# Nor can it delete a file the way that os.RemoveAll does, so no test could clean
# up. A file laid over Go's testing package has tests use the older way.
cat >"$WINEPREFIX/delete.go.txt" <<'END'
package testing

import "internal/syscall/windows"

func init() { windows.TestDeleteatFallback = true }
END
printf '{"Replace": {"%s": "%s"}}' "$(go env GOROOT)/src/testing/wine_windows.go" "$WINEPREFIX/delete.go.txt" >"$WINEPREFIX/overlay.json"

if [ -n "${WINDOWS_BASH:-}" ]; then
	git="$drive/Program Files/Git"
	mkdir -p "$git/tmp"
	cp -R "$WINDOWS_BASH/usr" "$git/usr"
	ln -s usr/bin "$git/bin"
fi

CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go test -overlay "$WINEPREFIX/overlay.json" -exec wine -count=1 "$@"
