#!/bin/sh
# Makes sure that the system has what is needed to build the window ("window"),
# to run the tests ("test", "wine"), to make packages ("deb", "zip", "windows") and
# to train the wake word ("wake"). It installs the missing packages on Debian and
# Ubuntu, and names them anywhere else.
set -eu

missing=""

has() { command -v "$1" >/dev/null 2>&1; }

# need PACKAGE CHECK... notes the package unless the check succeeds.
need() {
	package=$1
	shift
	"$@" >/dev/null 2>&1 || missing="$missing $package"
}

has_browser() {
	[ -n "${CHROME_BIN:-}" ] || has chromium || has google-chrome || [ -d "/Applications/Google Chrome.app" ]
}

linux_window() {
	need build-essential has gcc
	need pkg-config has pkg-config
	need libgtk-3-dev pkg-config --exists gtk+-3.0
	need libwebkit2gtk-4.1-dev pkg-config --exists webkit2gtk-4.1
}

linux_test() {
	need git has git
	need procps has pgrep
	need ripgrep has rg
	need vim-tiny has vi
	need openssh-client has ssh
	need openssh-server test -x /usr/sbin/sshd
	need python3 has python3
	need dovecot-imapd test -x /usr/lib/dovecot/imap
	need python3-aiosmtpd /usr/bin/python3 -c "import aiosmtpd"
	need xvfb has Xvfb
	need xdotool has xdotool
	need xclip has xclip
	need openbox has openbox
	need pulseaudio has pulseaudio
	need pulseaudio-utils has pactl
	need pocketsphinx has pocketsphinx_continuous
	need pocketsphinx-en-us test -d /usr/share/pocketsphinx/model/en-us
	need dbus has dbus-run-session
	need flite has flite
	need xfce4-panel has xfce4-panel
	need dunst has dunst
	need libglib2.0-bin has gio
	need espeak-ng has espeak-ng
	# Ubuntu has Chromium only as a snap, so there Playwright fetches its own.
	if grep -qs '^ID=debian' /etc/os-release; then
		need chromium has_browser
	fi
}

linux_deb() {
	need dpkg-dev has dpkg-shlibdeps
	need desktop-file-utils has desktop-file-validate
}

linux_zip() {
	need zip has zip
}

linux_windows() {
	need gcc-mingw-w64-x86-64-win32 has x86_64-w64-mingw32-gcc
	need librsvg2-bin has rsvg-convert
	need icoutils has icotool
}

linux_wine() {
	need "wine wine64" has wine
	need unzip has unzip
}

linux_wake() {
	for name in sox libsox-fmt-mp3 flite espeak-ng festival festlex-cmu festvox-kallpc16k festvox-kdlpc16k \
		festvox-us-slt-hts festvox-czech-dita festvox-czech-krb festvox-czech-machac \
		festvox-suopuhe-lj festvox-suopuhe-mv festvox-ca-ona-hts; do
		need "$name" dpkg -s "$name"
	done
}

install() {
	if ! has apt-get; then
		echo "Install your system's equivalents of these Debian packages, then run make again:$missing" >&2
		echo "GTK and WebKit are gtk3-devel and webkit2gtk4.1-devel on Fedora, gtk3 and webkit2gtk-4.1 on Arch." >&2
		exit 1
	fi
	as_root=""
	[ "$(id -u)" = 0 ] || as_root=sudo
	echo "Installing with ${as_root:+sudo }apt-get:$missing"
	$as_root apt-get update -qq
	# shellcheck disable=SC2086 # a list of words
	$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
}

case $(uname -s) in
Linux)
	for purpose; do "linux_$purpose"; done
	[ -z "$missing" ] || install
	;;
Darwin)
	if ! xcode-select -p >/dev/null 2>&1; then
		echo "Install Apple's command line tools with xcode-select --install, then run make again." >&2
		exit 1
	fi
	;;
esac

case " $* " in
*" test "*)
	if ! has_browser; then
		echo "No Chromium or Chrome was found, so Playwright's is installed for the tests."
		(cd frontend && npx playwright install --with-deps --no-shell chromium)
		path=$(cd frontend && node -p 'require("@playwright/test").chromium.executablePath()')
		mkdir -p build/tools/bin # which the Makefile puts on the PATH
		printf '#!/bin/sh\nexec "%s" "$@"\n' "$path" >build/tools/bin/chromium
		chmod +x build/tools/bin/chromium
	fi
	;;
esac
