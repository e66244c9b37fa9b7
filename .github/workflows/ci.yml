name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

env:
  # Each release of Rust brings lints, and clippy's warnings fail the check. Raise this on purpose.
  RUSTUP_TOOLCHAIN: 1.95.0

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v7
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - run: .ci/run

  build:
    name: build ${{ matrix.host.platform }}
    runs-on: ${{ matrix.host.runner }}
    strategy:
      fail-fast: false
      matrix:
        host: &platforms
          - { platform: linux-x64-gnu, runner: ubuntu-24.04, zig: x64 }
          - { platform: linux-arm64-gnu, runner: ubuntu-24.04-arm, zig: arm64 }
          - { platform: linux-x64-musl, runner: ubuntu-24.04, alpine: true }
          - { platform: linux-arm64-musl, runner: ubuntu-24.04-arm, alpine: true }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: win32-x64-msvc, runner: windows-2022 }
          - { platform: win32-arm64-msvc, runner: windows-11-arm }
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 20
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - name: Build against glibc 2.17
        if: matrix.host.zig
        env:
          CPU: ${{ matrix.host.zig }}
        run: |
          scripts/cross-build.sh "$CPU"
          cp target/release-binaries/*.node .
          cargo test --locked
      - name: Build on Alpine
        if: matrix.host.alpine
        run: >-
          docker run --rm -v "$PWD:/project" -w /project "rust:$RUSTUP_TOOLCHAIN-alpine"
          sh -c 'apk add build-base git nodejs npm && npm run build -- --profile release && cargo test --locked'
      - name: Build
        if: ${{ !matrix.host.zig && !matrix.host.alpine }}
        run: npm run build -- --profile release && cargo test --locked
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.host.platform }}
          path: '*.node'
          if-no-files-found: error

  test:
    name: test ${{ matrix.host.platform }} on Node ${{ matrix.node }}
    needs: build
    runs-on: ${{ matrix.host.runner }}
    strategy:
      fail-fast: false
      matrix:
        host: *platforms
        node: [20, 22, 24]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: ${{ matrix.node }}
      - uses: actions/download-artifact@v8
        with:
          name: ${{ matrix.host.platform }}
      - name: Test
        if: ${{ !matrix.host.alpine }}
        run: node scripts/bundle-sdk.js && node node_modules/jest/bin/jest.js
      - name: Test on Alpine
        if: matrix.host.alpine
        env:
          IMAGE: node:${{ matrix.node }}-alpine
        run: >-
          docker run --rm -v "$PWD:/project" -w /project "$IMAGE"
          sh -c 'apk add git && node scripts/bundle-sdk.js && node node_modules/jest/bin/jest.js'

  publish:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [check, test]
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      id-token: write # npm's trusted publishing and provenance
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 24 # Trusted publishing needs npm 11.5.1 or later.
          package-manager-cache: false # A job that can publish restores nothing that another run wrote.
      - uses: actions/download-artifact@v8
        with:
          path: target/release-binaries
          merge-multiple: true
      - name: Publish the platform packages, then the main one
        run: node scripts/publish.js target/release-binaries
