name: Check

on:
  push:
  pull_request:

permissions:
  contents: read

concurrency:
  group: check-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  CARGO_INCREMENTAL: 0
  # The oldest Rust that the project supports. A newer one's clippy would fail old commits.
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  everything:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v3
      - run: sudo apt-get update && sudo apt-get install --yes mono-devel valgrind
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt --no-self-update
      - run: scripts/check.sh

  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04-arm, windows-2022, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: scripts/check.sh test

  # The library that 32-bit ServUO and RunUO servers load.
  windows-32-bits:
    runs-on: windows-2022
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target i686-pc-windows-msvc --no-self-update
      - run: cargo test --locked --target i686-pc-windows-msvc --package swb-rules --package swb-runtime --package swb-route
      - run: cargo build --locked --target i686-pc-windows-msvc --package swb --package swb-ffi
      - name: Run the C example
        working-directory: target/i686-pc-windows-msvc/debug
        run: |
          ./swb sample sample
          clang -m32 -I ../../../crates/ffi/include ../../../crates/ffi/examples/tour.c swb_ffi.dll.lib -o tour.exe
          ./tour sample

  # The script for ServUO and RunUO, with Windows' own compiler and .NET Framework, in a process of each width.
  framework:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-pc-windows-msvc, platform: x64 }
          - { target: i686-pc-windows-msvc, platform: x86 }
    runs-on: windows-2022
    env:
      TARGET: ${{ matrix.target }}
      PlatformTarget: ${{ matrix.platform }}
      SWB: target/${{ matrix.target }}/debug/swb
      SWB_LIBRARY_DIR: target/${{ matrix.target }}/debug
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-dotnet@v5
        with:
          dotnet-version: 10.0.x
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET" --no-self-update
      - run: cargo build --locked --target "$TARGET" --package swb --package swb-ffi
      - run: scripts/test-script.sh
