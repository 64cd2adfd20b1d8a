# The start of the shell that stays on the other machine. Requests follow on its
# input. When that ends, however Hermes went, it ends the tasks and tidies up.
#
# A task is a script in $tasks. NAME.pid has the id of its session while the
# script runs, and NAME.left afterwards, for as long as the session has processes.

LC_ALL=C
export LC_ALL
tasks=$(mktemp -d "${TMPDIR:-/tmp}/hermes-XXXXXXXX") || exit

# members FILE prints the processes of the session that FILE names.
members() {
	read -r id <"$1" || return
	# An id is reused only once its session is empty, so this is a stranger.
	case $1 in *.left) kill -0 "$id" && return ;; esac
	[ -r /proc/self/stat ] || { pgrep -g "$id"; return; }
	for file in /proc/[0-9]*/stat; do
		read -r stat <"$file" || continue
		set -- "${stat%% *}" ${stat##*) }
		[ "$2" = Z ] || case $id in "$1" | "$4" | "$5") echo "$1" ;; esac
	done
} 2>/dev/null

# signal SIGNAL FILE... prints a dot for each session that had processes.
signal() {
	name=$1
	shift
	for record; do
		pids=$(members "$record")
		[ -z "$pids" ] && continue
		read -r id <"$record"
		kill -s "$name" -- "-$id" $pids
		printf .
	done
} 2>/dev/null

# finish FILE... ends sessions, first by request and then by force.
finish() {
	found=$(signal TERM "$@")
	for _ in 1 2 3 4 5 6 7 8 9 10; do
		[ -n "$(signal 0 "$@")" ] || break
		sleep 0.1
	done
	signal KILL "$@" >/dev/null
	printf %s "$found"
}

# nearest DIR prints it, or else its closest ancestor that exists.
nearest() {
	while [ -n "$1" ] && [ ! -d "$1" ]; do set -- "${1%/*}"; done
	printf %s "${1:-/}"
}

trap '{ finish "$tasks"/*.pid "$tasks"/*.left; rm -rf "$tasks"; } >/dev/null 2>&1' EXIT
trap exit HUP INT PIPE TERM
