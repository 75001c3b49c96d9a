#!/usr/bin/env bash
# Builds the code that faces the system for Windows, and runs its tests and the C example under Wine.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

TRIPLE=x86_64-pc-windows-gnu
compiler=x86_64-w64-mingw32-gcc
folder=$target/windows

for program in wine wineserver "$compiler" setarch; do
    command -v "$program" >/dev/null ||
        fail "$program is missing; install wine, wine64, gcc-mingw-w64-x86-64-win32 and util-linux"
done

# Linux puts a program's heap at a random address. Now and then it covers a page that Wine needs at a fixed address, and
# the program fails to start. So Wine runs without random addresses, as does every program that a test starts.
wine=(setarch --addr-no-randomize wine)

prepare_target $TRIPLE
if [ ${#build_std[@]} -gt 0 ]; then
    # Building the standard library leaves out the two objects that start and end every Windows program.
    mkdir -p "$folder/startup"
    for object in rsbegin rsend; do
        rustc --target $TRIPLE --emit obj -C panic=abort -o "$folder/startup/$object.o" \
            "$__CARGO_TESTS_ONLY_SRC_ROOT/rtstartup/$object.rs"
    done
    export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS="-C link-arg=-B$folder/startup"
fi

# The overrides keep Wine from downloading .NET and a browser, and from adding to the desktop's menus.
export WINEPREFIX=$tools/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
random=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
if [ ! -f "$random" ]; then
    mkdir -p "$WINEPREFIX"
    step "${wine[@]}" wineboot --init
    # Wine 8 lacks the library from which Rust takes random numbers, and every program then exits 53 in silence.
    [ -f "$random" ] || "$compiler" -shared -o "$random" -x c - <<'C'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T length) { return RtlGenRandom(data, length); }
C
fi

options=("${build_std[@]}" --target "$TRIPLE" --target-dir "$folder" --config profile.dev.debug=false --locked)
# The tests that run here hardly use these crates, which compile far sooner with no optimisation.
for crate in audit creature route; do
    options+=(--config "profile.dev.package.swb-$crate.opt-level=0")
done
program=(--package swb --package swb-ffi --test program)
# `cargo test` does not build the C library. With the same packages, the two commands share everything else.
step cargo build "${options[@]}" "${program[@]}" --lib

# Left to itself Wine's server shuts down between programs, and one that starts at that moment fails to connect. So one
# server stays for the whole run. Its services start here, so that they hold no test's output open.
wineserver --kill || true # A killed run may have left one.
wineserver --persistent
trap 'wineserver --kill' EXIT
"${wine[@]}" wineboot >/dev/null 2>&1

built=$folder/$TRIPLE/debug
printf '#!/usr/bin/env bash\nexec %s %q "$@"\n' "${wine[*]}" "$built/swb.exe" >"$folder/swb"
chmod +x "$folder/swb"
CC=$compiler RUNNER=${wine[*]} SWB=$folder/swb SWB_LIBRARY_DIR=$built step scripts/test-c.sh

export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=${wine[*]}
step cargo test "${options[@]}" --package swb-files --lib
step cargo test "${options[@]}" "${program[@]}" -- system::
