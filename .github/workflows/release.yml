name: Release

# A tag makes a draft release. Started by hand, it only builds the archives.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu on offer, since the libraries need a C library as new as the one that they were linked with.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: windows-2022, target: x86_64-pc-windows-msvc }
          - { os: windows-11-arm, target: aarch64-pc-windows-msvc }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: macos-15, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      TARGET: ${{ matrix.target }}
      RUSTUP_TOOLCHAIN: 1.95-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component llvm-tools
      - run: cargo xtask dist --target "$TARGET"
      - name: Try the package
        run: |
          package="$PWD/target/dist/$TARGET"
          "$package/bin/hlslc" batch examples/shaders.cfg -o target/shaders --target dxil,spirv -fspv-target-env=vulkan1.1
          cmake -S tests/clients/c -B target/client -DCMAKE_PREFIX_PATH="$package"
          cmake --build target/client --config Release
          PATH="$package/bin:$PATH" ctest --test-dir target/client --build-config Release --output-on-failure
      - name: Pack it
        run: |
          cd target/dist
          version=$("$TARGET/bin/hlslc" --version | cut -d ' ' -f 2)
          if [[ $GITHUB_REF_TYPE == tag && $GITHUB_REF_NAME != "v$version" ]]; then
            echo "the tag is $GITHUB_REF_NAME, but the version is $version"
            exit 1
          fi
          name="hlslc-$version-$TARGET"
          mv "$TARGET" "$name"
          mkdir archives
          if [[ $RUNNER_OS == Windows ]]; then
            cmake -E tar cf "archives/$name.zip" --format=zip "$name"
          else
            tar czf "archives/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: target/dist/archives/*
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          sha256sum hlslc-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes hlslc-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
