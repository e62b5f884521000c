name: Build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install Rust's wasm target and Binaryen
        run: |
          rustup target add wasm32-unknown-unknown
          npm install --global binaryen@132
      - name: Install zip
        if: runner.os == 'Windows'
        run: choco install zip --no-progress
      - name: Build and package
        run: ./dev package
      - name: Test the rules and the command
        run: |
          cargo test -p wu-core
          cargo test --release
      - uses: actions/upload-artifact@v4
        with:
          name: wu-browser-${{ matrix.os }}
          path: dist/*.*

  # Debian packages the browsers that the tests use. Ubuntu has them only as Snaps.
  browsers:
    runs-on: ubuntu-latest
    container:
      image: rust:bookworm
      options: --init --shm-size 2g
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      - run: go install github.com/rhysd/actionlint/cmd/actionlint@latest
      - run: git config --global --add safe.directory "$PWD"
      - run: .ci/run
