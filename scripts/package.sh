#!/usr/bin/env bash
# Builds a release's archive as dist/swb-TRIPLE.tar.gz, or .zip for Windows. Its files stay in dist/swb-TRIPLE.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

[ $# = 1 ] || fail "name one of Rust's targets, such as x86_64-unknown-linux-gnu"
triple=$1
# A static program runs on any Linux, but a library must use the same C library as the server that loads it.
library_triple=${triple/-musl/-gnu}
case $triple in
    *-windows-msvc) program=swb.exe libraries=(swb_ffi.dll swb_ffi.dll.lib) ;;
    *-windows-*) program=swb.exe libraries=(swb_ffi.dll) ;;
    *-apple-*) program=swb libraries=(libswb_ffi.dylib) ;;
    *) program=swb libraries=(libswb_ffi.so) ;;
esac

step cargo build --profile dist --locked --package swb --target "$triple"
step cargo build --profile dist --locked --package swb-ffi --target "$library_triple"

folder=dist/swb-$triple
rm -rf "$folder" "$folder.zip"
mkdir -p "$folder"
# `swb plugin install` looks for the library beside the program.
cp "$target/$triple/dist/$program" crates/ffi/include/swb.h scripts/prebake.sh "$folder"
for library in "${libraries[@]}"; do
    cp "$target/$library_triple/dist/$library" "$folder"
done
# Many ServUO and RunUO servers are 32-bit programs. It looks for their library in this folder.
case $triple in x86_64-*-windows-*)
    narrow_triple=${triple/x86_64/i686}
    step cargo build --profile dist --locked --package swb-ffi --target "$narrow_triple"
    mkdir "$folder/32"
    for library in "${libraries[@]}"; do
        cp "$target/$narrow_triple/dist/$library" "$folder/32"
    done
    ;;
esac
git archive HEAD README.md CHANGELOG.md docs formats dotnet | tar -x -C "$folder"

cd "$folder"
case $triple in
    *-windows-*) step 7z a "../swb-$triple.zip" -- * ;;
    *) step tar -czf "../swb-$triple.tar.gz" -- * ;;
esac
