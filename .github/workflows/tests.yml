name: tests
on: [push, pull_request]
permissions:
  contents: read
jobs:
  linux:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - run: scripts/test
      - run: echo "$PWD/build/dependencies/cuda/bin" >>"$GITHUB_PATH"
      - uses: ./
        with:
          host: clang++

  # The runner's own Visual Studio, with NVIDIA's installer and NVIDIA's own targets.
  visual-studio:
    runs-on: windows-latest
    env:
      VCPKG_ROOT: C:\vcpkg
    steps:
      - uses: actions/checkout@v7
      - run: scripts/build.ps1
      - run: scripts/install-cuda.ps1 13.0
      - run: scripts/check-visual-studio.ps1 build/msvc/bin/cudahost.exe
      - uses: ./
        with:
          host: clang-cl
          program: build/msvc/bin/cudahost.exe

  # The end-to-end tests name versions, so this job replaces the runner's tools with those of docs/testing.md.
  windows:
    runs-on: windows-latest
    env:
      VCPKG_ROOT: C:\vcpkg
      CUDAHOST_TEST_WINDOWS_LAB: 'true'
    steps:
      - uses: actions/checkout@v7
      - run: scripts/install-test-machine.ps1
      - run: scripts/install-cuda.ps1 13.5
      - run: scripts/install-cuda.ps1 13.0
      - run: scripts/test.ps1
