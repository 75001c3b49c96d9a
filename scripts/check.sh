#!/usr/bin/env bash
# Every check that needs only the clone. docs/contributing.md says what each part needs.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

usage() {
    cat >&2 <<'USAGE'
usage: check.sh [PART]...    [default: all but format]

  lint      the formatters, linters and type checkers of everything but Rust and C#
  clippy    Rust's formatter and linter, and its documentation
  test      the Rust tests
  readme    the README's program, built as a project of its own
  c         the C example, under a leak checker
  dotnet    the C# binding and ModernUO's plug-in: their format, warnings and tests
  script    the same for the script of ServUO and RunUO, under mono
  browser   the pages of `swb view` and `swb sim`, in headless Chromium
  format    checks nothing, but rewrites the source as the formatters want it
USAGE
    exit 2
}

# The project's files of one kind, new ones included.
files() {
    git ls-files --cached --others --exclude-standard -- "$@"
}

# The versions are fixed, so that a new release of a tool fails no old commit.
get_linters() {
    from_conda_forge clang-format clang-format=22
    from_conda_forge linters actionlint=1.7 biome=2.4 mypy=2.3 ruff=0.16 shellcheck=0.11 typescript=5.9
    export CONDA_PREFIX=$tools/linters RUFF_CACHE_DIR=$target/ruff MYPY_CACHE_DIR=$target/mypy
}

get_dotnet() {
    export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
    [[ $(dotnet --version 2>/dev/null) != 10.* ]] || return 0
    from_conda_forge dotnet dotnet-sdk=10
    export DOTNET_ROOT=$tools/dotnet/lib/dotnet
    PATH=$DOTNET_ROOT:$PATH
}

# shellcheck disable=SC2046 # No name in the project has a space.
part_lint() {
    get_linters
    step ruff format --check $(files '*.py')
    step ruff check $(files '*.py')
    step mypy --strict $(files '*.py')
    step biome check --colors=off --error-on-warnings $(files '*.js')
    # Each folder is one page, whose scripts are checked together. Tests have no types.
    for page in $(files 'crates/*.js' | sed 's|/[^/]*$||' | sort -u); do
        step tsc --noEmit --allowJs --checkJs --strict --target es2024 --moduleResolution bundler \
            --lib es2024,dom,dom.iterable "$page"/*.js
    done
    step clang-format --dry-run --Werror $(files '*.c')
    step shellcheck --external-sources .ci/run $(files '*.sh')
    step actionlint .github/workflows/*.yml
    sed -n '/^...yaml$/,/^...$/{/^```/!p;}' docs/prebake.md | step actionlint -stdin-filename docs/prebake.md -
}

part_clippy() {
    step cargo fmt --all --check
    step cargo clippy --workspace --all-targets --all-features --locked -- --deny warnings
    RUSTDOCFLAGS='--deny warnings' step cargo doc --workspace --all-features --no-deps
}

part_test() {
    step cargo test --workspace --locked --no-fail-fast
}

# Builds the program and the C library. Asking for the tests too gives every dependency the features that it has in
# `cargo test`, so that nothing is compiled twice.
build() {
    step cargo build --workspace --lib --tests --locked
    export SWB=$target/debug/swb SWB_LIBRARY_DIR=$target/debug
}

part_readme() {
    build
    step scripts/test-readme.sh
}

part_c() {
    build
    step scripts/test-c.sh
}

part_browser() {
    build
    step scripts/test-browser.sh
}

part_dotnet() {
    get_dotnet
    build
    step scripts/test-dotnet.sh
}

part_script() {
    get_dotnet
    build
    step scripts/test-script.sh
}

# shellcheck disable=SC2046 # No name in the project has a space.
part_format() {
    get_linters
    step cargo fmt --all
    step ruff format $(files '*.py')
    step biome format --write $(files '*.js')
    step clang-format -i $(files '*.c')
    get_dotnet
    step dotnet format dotnet/Swb.slnx
    Configuration=ServUO step dotnet format dotnet/Script.slnx
}

[ $# -gt 0 ] || set -- lint clippy test readme c dotnet script browser
for part; do
    declare -F "part_$part" >/dev/null || usage
done
for part; do
    "part_$part"
done
