#!/bin/sh
# Compiles the usual packages of the standard library into a build cache: warm.sh GO CACHE
set -e
export GOCACHE="$PWD/$2"
# Which of these there are depends on Go's version.
wanted='bufio bytes cmp container/heap container/list container/ring context crypto/md5
  crypto/rand crypto/sha256 encoding/binary encoding/hex encoding/json errors fmt io io/ioutil log
  maps math math/big math/bits math/cmplx math/rand os reflect regexp slices sort strconv strings
  sync sync/atomic testing testing/internal/testdeps time unicode unicode/utf8'
present=
for package in $wanted; do
  if [ -d "$GOROOT/src/$package" ]; then present="$present $package"; fi
done
# shellcheck disable=SC2086  # One argument for each package.
"$1" build $present
# Go rewrites these two, which it could not through a link.
rm -f "$GOCACHE/trim.txt" "$GOCACHE/README"
