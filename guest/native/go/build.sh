#!/bin/sh
# Runs a Go command with a build cache of its own: build.sh CACHE COMMAND...
# That cache starts as links to the files of CACHE, which the sandbox shows read-only.
set -e
export GOCACHE="$TMPDIR/cache"
cp -Rs "$1" "$GOCACHE"
chmod -R u+w "$GOCACHE"
shift
exec "$@"
