#!/bin/sh
# Brings a shard's bakes up to date and checks them against the plain rule, for CI and container builds.
set -eu

if [ $# -eq 0 ] || [ "${1#-}" != "$1" ]; then
    cat >&2 <<'USAGE'
usage: prebake.sh SHARD [--client DIR]... [--client-version V] [--map ID]... [--corrections none|FILE]

  SWB                     the program [default: swb, on the PATH]
  SWB_ALLOW_WARNINGS=1    do not fail on a warning
USAGE
    exit 2
fi

swb=${SWB:-swb}
if ! command -v "$swb" >/dev/null; then
    echo "prebake.sh: $swb was not found; put swb on the PATH, or set SWB to its path" >&2
    exit 2
fi

set -- --shard "$@"
[ "${SWB_ALLOW_WARNINGS:-0}" = 1 ] || set -- "$@" --strict

# The same inputs then give the same bytes, so an image layer or an artifact changes only when they do.
export SOURCE_DATE_EPOCH="${SOURCE_DATE_EPOCH:-0}"

"$swb" bake "$@"
"$swb" verify "$@"
