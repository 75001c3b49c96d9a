name: Release

on:
  push:
    tags: ["v*"]
  # Builds and tries every archive, and publishes nothing.
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The library loads only where glibc is as new as the one that it was built with: in this container, 2.35.
          - { target: x86_64-unknown-linux-musl, runner: ubuntu-24.04, container: "buildpack-deps:jammy" }
          - { target: aarch64-unknown-linux-musl, runner: ubuntu-24.04-arm, container: "buildpack-deps:jammy" }
          - { target: x86_64-pc-windows-msvc, runner: windows-2022, also: ",i686-pc-windows-msvc" }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    env:
      TARGET: ${{ matrix.target }}
      RUSTUP_TOOLCHAIN: stable
      # Windows then needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      CARGO_TARGET_I686_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      CC_aarch64_unknown_linux_musl: musl-gcc
    steps:
      - uses: actions/checkout@v5
      - if: runner.os == 'Linux'
        run: |
          apt-get update && apt-get install --yes musl-tools
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      # The container has no rustup, which this installs.
      - uses: dtolnay/rust-toolchain@stable
        with:
          targets: ${{ matrix.target }}${{ matrix.also }}
      - name: Build
        run: scripts/package.sh "$TARGET"
      - name: Bake and verify a sample shard
        run: |
          export SWB="dist/swb-$TARGET/swb"
          "$SWB" sample playground
          sh "dist/swb-$TARGET/prebake.sh" playground
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: |
            dist/*.tar.gz
            dist/*.zip

  publish:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum swb-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes swb-* SHA256SUMS
