#!/usr/bin/env bash
# Lints the runtime and the CLI for Windows and macOS, which type-checks their platform-specific code. Nothing is run.
# Needs micromamba, for a toolchain that has both standard libraries.
set -euo pipefail
source .ci/tools.sh

version=1.96.0
targets=(x86_64-pc-windows-msvc aarch64-apple-darwin)
toolchain=$TOOLS/rust-$version
if [[ ! -x $toolchain/bin/cargo ]]; then
    packages=("${targets[@]/#/rust-std-}" rust-std-x86_64-unknown-linux-gnu rust)
    micromamba create --quiet --yes --no-deps --prefix "$toolchain" --channel conda-forge "${packages[@]/%/=$version}"
fi

# Nothing is linked, so the C of SQLite and AWS-LC need not be compiled.
export PATH=$toolchain/bin:$PATH CARGO_TARGET_DIR=$PWD/target/platforms TARGET_CC=true TARGET_AR=$PWD/.ci/support/empty-archive.sh
for target in "${targets[@]}"; do
    cargo clippy --quiet --locked --target "$target" -p mcpwright -p mcpwright-cli --all-features -- -D warnings
done
