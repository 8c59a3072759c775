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
      - uses: ruby/setup-ruby@v1
        with:
          ruby-version: "3.4"
      - run: brew install bash
      - run: scripts/test-portability native
      - run: cmake -S . -B build/cmake && cmake --build build/cmake
      - name: Build and load the gem
        run: |
          gem build sortid.gemspec -o sortid.gem && gem install --local sortid.gem
          ruby -rsortid -e 'puts Sortid::UUID7.gen'

  wheels:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, macos-15-intel, windows-latest]
    steps:
      - uses: actions/checkout@v4
      - run: pipx run cibuildwheel==4.4.0 --output-dir dist
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.system }}
          path: dist/

  node:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
        node: [22, 24]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      - name: Install the packed package, which compiles its addon
        run: |
          mkdir -p ../app/tests/node
          npm pack --pack-destination ../app
          cp tests/vectors.json ../app/tests/
          cp tests/node/{vectors.test,vector-checks,programs/smoke}.mjs ../app/tests/node/
          cd ../app
          npm init --yes
          npm install ./sortid-*.tgz
      - name: Test it
        run: |
          cd ../app
          node tests/node/smoke.mjs
          node tests/node/vectors.test.mjs
          npx --no sortid ulid
      - if: failure()
        run: cat ../app/node_modules/sortid/node/built/*.log

  msvc:
    runs-on: windows-latest
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: cmake -S . -B build/cmake && cmake --build build/cmake --config Release
      - run: build/cmake/Release/sortid gen "snowflake worker=1" -n 3
      - name: A name outside ASCII gives the UUID v5 that it gives elsewhere
        run: |
          made=$(build/cmake/Release/sortid gen "uuid5 namespace=dns" --name "Zoë 名前 😀")
          test "$made" = beb1c0b4-f2bb-58cd-a457-71196267ac56

  mingw:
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
