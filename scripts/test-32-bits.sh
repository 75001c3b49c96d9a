#!/usr/bin/env bash
# Builds the native library and the program for 32-bit Windows. Under Wine it runs the C example, and the conformance
# cases of ServUO and RunUO on one world, which need the reference material.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

TRIPLE=i686-pc-windows-gnu
compiler=i686-w64-mingw32-gcc
folder=$target/windows-32
packages='wine32:i386, gcc-mingw-w64-i686-win32'
WINEPREFIX=$tools/wine-32
export WINEARCH=win32
[ -d ../shared/cases/servuo ] || fail "../shared/cases/servuo is missing; see docs/contributing.md"
# shellcheck source=scripts/wine.sh
source scripts/wine.sh

# So little runs here that optimising it would take longer.
for crate in audit bake client creature format route rules runtime sample; do
    options+=(--config "profile.dev.package.swb-$crate.opt-level=0")
done
step cargo build "${options[@]}" --package swb --package swb-ffi
run_c_example

world=(--client ../shared/worlds/ocllo --map 0 --size 512x768 --scene ../shared/cases/servuo/ocllo-yard.json)
for set in servuo:servuo runuo:servuo/runuo; do
    for question in step sight; do
        cases=$(grep '=>' "../shared/cases/${set#*:}/ocllo-yard.$question.txt")
        cut -d = -f 1 <<<"$cases" | "$folder/swb" $question --batch --rules "${set%:*}" "${world[@]}" >"$folder/answers"
        step diff --strip-trailing-cr "$folder/answers" <(sed 's/.*=> *//; s/ *#.*//' <<<"$cases")
        echo "${set%:*}: all $(wc -l <"$folder/answers") $question cases match"
    done
done
