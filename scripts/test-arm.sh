#!/usr/bin/env bash
# Checks that the program for 64-bit ARM, run under QEMU, bakes the same bytes as this machine's.
# The arguments choose the world, as for `swb bake` in the top of the clone. The default is the sample.
# SWB names this machine's program; by default it is built.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

TRIPLE=aarch64-unknown-linux-gnu
compiler=aarch64-linux-gnu-gcc
folder=$target/arm

for program in qemu-aarch64 "$compiler"; do
    command -v "$program" >/dev/null ||
        fail "$program is missing; install qemu-user, gcc-aarch64-linux-gnu and libc6-dev-arm64-cross"
done

[ $# -gt 0 ] || set -- --sample
export SOURCE_DATE_EPOCH=0
rm -rf "$folder/ours" "$folder/theirs"
need_program
step "$SWB" bake --out "$folder/ours" "$@"

prepare_target $TRIPLE
CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=$compiler \
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER='qemu-aarch64 -L /usr/aarch64-linux-gnu' \
    step cargo run "${build_std[@]}" --quiet --locked --package swb --target $TRIPLE --target-dir "$folder" \
    --config profile.dev.debug=false --config profile.dev.package.swb.opt-level=0 -- bake --out "$folder/theirs" "$@"

step diff --recursive --report-identical-files "$folder/ours" "$folder/theirs"
