#!/usr/bin/env bash
# Builds the C example against the committed header, and runs it under a leak checker.
#
#   CC                the compiler [default: cc]
#   RUNNER            what runs the example, such as wine, or nothing [default: valgrind]
#   SWB_LIBRARY_DIR   the folder of the native library [default: build it]
#   SWB               the program, for this system [default: build it]
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need_program_and_library
library=$SWB_LIBRARY_DIR
read -ra compiler <<<"${CC:-cc}"
# Rust's threads keep two small blocks for the life of the process, which valgrind calls possibly lost.
leaks='--leak-check=full --show-leak-kinds=definite,indirect --errors-for-leak-kinds=definite,indirect'
read -ra runner <<<"${RUNNER-valgrind --quiet --error-exitcode=1 $leaks}"
[ ${#runner[@]} = 0 ] || command -v "${runner[0]}" >/dev/null || fail "${runner[0]} is missing; install it or set RUNNER"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$SWB" sample "$work/sample"

# Windows finds a library beside the program, and the others by the path that is linked in.
case $("${compiler[@]}" -dumpmachine) in
    *mingw* | *windows*) cp "$library/swb_ffi.dll" "$work" && link=("$work/swb_ffi.dll") ;;
    *) link=(-L "$library" -lswb_ffi "-Wl,-rpath,$(cd "$library" && pwd)") ;;
esac
step "${compiler[@]}" -std=c99 -g -Wall -Wextra -Wconversion -pedantic -Werror -I crates/ffi/include \
    crates/ffi/examples/tour.c "${link[@]}" -o "$work/tour.exe"
cd "$work"
step ${runner[@]+"${runner[@]}"} ./tour.exe sample
