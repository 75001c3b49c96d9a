# shellcheck shell=bash
# What the checking scripts share. Sourcing it moves to the top of the clone.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Tools are kept outside the clone, where a later run in another clone finds them again.
tools=${SWB_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/swb-checks}
target=${CARGO_TARGET_DIR:-target}
case $target in /* | ?:*) ;; *) target=$PWD/$target ;; esac

fail() {
    echo "${0##*/}: $*" >&2
    exit 2
}

# Prints a command, and runs it.
step() {
    printf '\n== %d:%02d  %s\n' $((SECONDS / 60)) $((SECONDS % 60)) "$*"
    "$@"
}

# Builds the program unless SWB names one, and sets SWB.
need_program() {
    [ -n "${SWB:-}" ] || step cargo build --locked --package swb
    SWB=${SWB:-$target/debug/swb}
}

# The same for the program and the native library, whose folder is SWB_LIBRARY_DIR.
need_program_and_library() {
    [ -n "${SWB:-}" ] && [ -n "${SWB_LIBRARY_DIR:-}" ] || step cargo build --locked --package swb --package swb-ffi
    SWB=${SWB:-$target/debug/swb} SWB_LIBRARY_DIR=${SWB_LIBRARY_DIR:-$target/debug}
}

need_dotnet() {
    command -v dotnet >/dev/null || fail "dotnet was not found; install the .NET 10 SDK, and put it on the PATH"
    export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 MSBUILDDISABLENODEREUSE=1
}

# Installs conda-forge packages in $tools/NAME, unless the same ones are there, and puts them first on the PATH.
from_conda_forge() {
    local prefix=$tools/$1
    shift
    if [ "$(cat "$prefix/packages" 2>/dev/null)" != "$*" ]; then
        command -v micromamba >/dev/null || fail "micromamba is needed to install $*; see docs/contributing.md"
        rm -rf "$prefix"
        step micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
        echo "$*" >"$prefix/packages"
    fi
    PATH=$prefix/bin:$PATH
}

# Sets `build_std` to the options that cargo needs for another system's target. Where rustup has not installed the
# target, they build the standard library from conda-forge's copy of its source.
# shellcheck disable=SC2034 # The callers use it.
prepare_target() {
    build_std=()
    [ -d "$(rustc --print target-libdir --target "$1")" ] && return
    from_conda_forge rust-src --no-deps "rust-src=$(rustc --version | cut -d ' ' -f 2)"
    export RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$tools/rust-src/lib/rustlib/src/rust/library
    build_std=(-Zbuild-std)
}
