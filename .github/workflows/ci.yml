name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  debian:
    name: ${{ matrix.command }}
    runs-on: ubuntu-latest
    container:
      image: node:20-bookworm
      options: --init
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        command: [scripts/test, scripts/test-portability, scripts/release --test]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the lease proof builds the first release
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: ${{ matrix.command }}
      - if: startsWith(matrix.command, 'scripts/release')
        uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist/

  macos:
    runs-on: macos-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: ruby/setup-ruby@v1
        with:
          ruby-version: "3.4"
      - run: brew install bash
      - run: scripts/test-portability native
      - run: cmake -S . -B build/cmake && cmake --build build/cmake
      - name: Build and load each package
        run: |
          pip install .
          python -I -c 'import sortid; print(sortid.uuid7())'
          gem build sortid.gemspec -o sortid.gem && gem install --local sortid.gem
          ruby -rsortid -e 'puts Sortid::UUID7.gen'
          npm install
          node -p 'require("sortid").uuid7()'

  windows:
    runs-on: windows-latest
    timeout-minutes: 30
    defaults:
      run:
        shell: msys2 {0}
    steps:
      - uses: actions/checkout@v4
      - uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          install: git
          pacboy: gcc:p cmake:p ninja:p python:p
      - run: cmake -S . -B build/cmake -G Ninja && cmake --build build/cmake
      - run: build/cmake/sortid gen "snowflake worker=1" -n 3
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: |
            build/cmake/sortid.exe
            build/cmake/libsortid.dll
