# shellcheck shell=bash
# What the scripts that build for Windows and run under Wine share. Source it after common.sh, with TRIPLE, `compiler`,
# `folder`, `packages` and WINEPREFIX set. It sets `wine` to the command that runs a program, and `options` to cargo's.
# shellcheck disable=SC2034,SC2154 # The callers set and use them.

for program in wine wineserver "$compiler" setarch; do
    command -v "$program" >/dev/null ||
        fail "$program is missing; install wine, $packages and util-linux"
done

# Linux puts a program's heap at a random address. Now and then it covers a page that Wine needs at a fixed address, and
# the program fails to start. So Wine runs without random addresses, as does every program that a test starts.
wine=(setarch --addr-no-randomize wine)

prepare_target "$TRIPLE"
if [ ${#build_std[@]} -gt 0 ]; then
    # Building the standard library leaves out the two objects that start and end every Windows program.
    mkdir -p "$folder/startup"
    for object in rsbegin rsend; do
        rustc --target "$TRIPLE" --emit obj -C panic=abort -o "$folder/startup/$object.o" \
            "$__CARGO_TESTS_ONLY_SRC_ROOT/rtstartup/$object.rs"
    done
    variable=CARGO_TARGET_$(tr a-z- A-Z_ <<<"$TRIPLE")_RUSTFLAGS
    export "$variable=-L $folder/startup -C link-arg=-B$folder/startup"
fi

# The overrides keep Wine from downloading .NET and a browser, and from adding to the desktop's menus.
export WINEPREFIX WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
random=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
if [ ! -f "$random" ]; then
    mkdir -p "$WINEPREFIX"
    step "${wine[@]}" wineboot --init
    # Wine 8 lacks the library from which Rust takes random numbers, and every program then exits 53 in silence.
    [ -f "$random" ] || "$compiler" -shared -Wl,--kill-at -o "$random" -x c - <<'C'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T length) { return RtlGenRandom(data, length); }
C
fi

options=("${build_std[@]}" --target "$TRIPLE" --target-dir "$folder" --config profile.dev.debug=false --locked)

# Starts Wine, and runs the C example with the program and the library that have been built. It leaves `$folder/swb`,
# which runs that program.
run_c_example() {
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
}
