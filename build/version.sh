#!/bin/sh
# Prints the version: 1.2.3 at the tag v1.2.3, 1.2.3+4.gabc1234 four commits
# later, and 0.0.0+TIME.gabc1234 before any tag. dpkg sorts these in order.
set -eu
cd "$(dirname "$0")/.."

# `git archive` fills this in. A checkout has git do the same.
# shellcheck disable=SC2016
commit='$Format:%ct %h %(describe:tags,match=v[0-9]*,exclude=*-*)$'
changed=""
case $commit in
'$'*)
	format=${commit#*:}
	if [ ! -e .git ] || ! commit=$(git log -1 --no-show-signature --format="${format%?}"); then
		echo 0.0.0+unknown
		exit
	fi
	[ -z "$(git status --porcelain --untracked-files=no)" ] || changed=+changed
	;;
esac

# shellcheck disable=SC2086 # three words
set -- $commit
case ${3:-} in
v*) echo "${3#v}$changed" | sed 's/-/+/; s/-/./' ;;
*) echo "0.0.0+$1.g$2$changed" ;;
esac
