#!/bin/sh
# Run a command with its temporary files in memory, where the tests' many small files cost less.
# Only the command sees them, and they end with it. It takes root and 12 GB, or they stay on disk.
set -eu

free_kb=$(awk '/^MemAvailable:/ { print $2 }' /proc/meminfo 2>/dev/null || true)
if [ "${free_kb:-0}" -lt 12000000 ] || ! unshare --mount true 2>/dev/null; then
    exec "$@"
fi

# The name is short because a socket's whole path must be.
TMPDIR=$(mktemp -d /tmp/t.XXXX)
export TMPDIR
trap 'rmdir "$TMPDIR"' EXIT
trap 'exit 130' INT TERM
unshare --mount sh -c 'mount -t tmpfs -o size=10G tests "$TMPDIR" || chmod 1777 "$TMPDIR"
exec "$@"' sh "$@"
