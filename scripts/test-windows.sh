#!/usr/bin/env bash
# Builds the code that faces the system for Windows, and runs its tests and the C example under Wine.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

TRIPLE=x86_64-pc-windows-gnu
compiler=x86_64-w64-mingw32-gcc
folder=$target/windows
packages='wine64, gcc-mingw-w64-x86-64-win32'
WINEPREFIX=$tools/wine
# shellcheck source=scripts/wine.sh
source scripts/wine.sh

# The tests that run here hardly use these crates, which compile far sooner with no optimisation.
for crate in audit creature route; do
    options+=(--config "profile.dev.package.swb-$crate.opt-level=0")
done
program=(--package swb --package swb-ffi --test program)
# `cargo test` does not build the C library. With the same packages, the two commands share everything else.
step cargo build "${options[@]}" "${program[@]}" --lib
run_c_example

export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=${wine[*]}
step cargo test "${options[@]}" --package swb-files --lib
step cargo test "${options[@]}" "${program[@]}" -- system::
