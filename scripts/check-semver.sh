#!/usr/bin/env bash
# Checks that a program written against the libraries of the last release still compiles.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

RELEASE=699f24b
CHECKER_VERSION=0.51.0

git cat-file -e "$RELEASE^{commit}" 2>/dev/null || fail "commit $RELEASE is missing; run git fetch --unshallow"

checker=$tools/semver-checks/bin/cargo-semver-checks
if [ "$("$checker" --version 2>/dev/null)" != "cargo-semver-checks $CHECKER_VERSION" ]; then
    # Optimising it would take far longer than it saves.
    step env -u CARGO_TARGET_DIR CARGO_PROFILE_RELEASE_{OPT_LEVEL=0,DEBUG=false,LTO=off,CODEGEN_UNITS=16} \
        cargo install --quiet --locked --force --root "$tools/semver-checks" "cargo-semver-checks@$CHECKER_VERSION"
fi

# Writes the public items of the workspace in $1 as JSON, under the folder $2. Left to itself, the checker would
# compile the dependencies again for each crate.
describe() {
    local as_json='-Zunstable-options --output-format=json --cap-lints=allow'
    RUSTC_BOOTSTRAP=1 RUSTDOCFLAGS="$as_json --document-private-items --document-hidden-items" \
        step cargo doc --quiet --manifest-path "$1/Cargo.toml" --target-dir "$2" --locked --all-features --no-deps \
        --config 'profile.dev.package.libdeflate-sys.opt-level=0' --lib "${packages[@]/#/--package=}"
}

# Crates that are newer than the release have promised nothing yet.
mapfile -t packages < <(git ls-tree --name-only "$RELEASE:crates" | sed 's/^/swb-/')

released=$tools/release-$RELEASE
mkdir -p "$released"
git archive "$RELEASE" | tar -x -C "$released"
describe "$released" "$released/target"
describe . "$target/semver"

status=0
for package in "${packages[@]}"; do
    json=doc/${package//-/_}.json
    step "$checker" semver-checks --release-type minor \
        --baseline-rustdoc "$released/target/$json" --current-rustdoc "$target/semver/$json" || status=1
done
exit $status
