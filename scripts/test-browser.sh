#!/usr/bin/env bash
# Tests the pages of `swb view` and `swb sim` in headless Chromium. Any arguments go to `node --test`.
# SWB names the program, which is otherwise built. CHROMIUM names the browser, which is otherwise sought on the PATH.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

playwright=1.66.1

for name in chromium chromium-browser google-chrome; do
    CHROMIUM=${CHROMIUM:-$(command -v $name || true)}
done
[ -n "$CHROMIUM" ] || fail "Chromium is needed; install it, or name it in CHROMIUM"

from_conda_forge node nodejs=22
modules=$tools/playwright-$playwright
[ -d "$modules/node_modules/playwright-core" ] ||
    step npm install --prefix "$modules" --no-audit --no-fund --ignore-scripts playwright-core@$playwright

need_program
export SWB CHROMIUM NODE_PATH=$modules/node_modules
step node --test --test-concurrency=2 --test-reporter=spec "$@" cli/tests/browser/*.test.js
