#!/usr/bin/env bash
# Builds the README's Rust program as a project of its own, from the README's dependency line, and runs it on the sample.
# SWB names the program that writes the sample; by default it is built.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
clone=$PWD

first_block() {
    awk -v fence='```'"$1" '$0 == fence { inside = 1; next } inside && /^```/ { exit } inside' "$clone/README.md"
}

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
ln -s "$clone" "$folder/swb"
mkdir -p "$folder/program/src"
first_block rust >"$folder/program/src/main.rs"
{
    printf '[package]\nname = "readme-program"\nedition = "2024"\n\n[dependencies]\n'
    first_block toml
} >"$folder/program/Cargo.toml"
cp Cargo.lock "$folder/program"

lines=$(wc -l <"$folder/program/src/main.rs")
if [ "$lines" -gt 12 ]; then
    echo "the README's program has $lines lines; keep it to 12" >&2
    exit 1
fi

need_program
"$SWB" sample "$folder/shard"
cd "$folder/shard"
cargo run --quiet --target-dir "$target" --manifest-path ../program/Cargo.toml | tee ../printed
# The last step is upstairs in the inn.
tail -n 1 ../printed | grep --quiet --fixed-strings '(92, 120, 20)'
