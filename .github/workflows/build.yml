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
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Check, test, build and try the packages
        if: runner.os == 'Linux'
        run: bash .ci/run
      - name: Build
        if: runner.os != 'Linux'
        run: python scripts/environment.py build scripts/build.py
      - name: Try the executable
        if: runner.os != 'Linux'
        run: python scripts/environment.py build scripts/check_package.py executable
      - uses: actions/upload-artifact@v4
        with:
          name: banditscope-${{ runner.os }}
          path: dist/banditscope-*
