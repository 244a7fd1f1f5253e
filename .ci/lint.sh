#!/usr/bin/env bash
# Formatting, lints, type checks and rustdoc, with warnings denied, in every language here.
set -euo pipefail
source .ci/tools.sh

cargo fmt --all --check
cargo clippy --workspace --all-targets --all-features --locked -- -D warnings
for outside in benches fuzz; do
    cargo fmt --manifest-path "$outside/Cargo.toml" --all --check
    CARGO_TARGET_DIR=target cargo clippy --manifest-path "$outside/Cargo.toml" --workspace --all-targets -- -D warnings
done
RUSTDOCFLAGS="-D warnings" cargo doc --workspace --all-features --no-deps --locked

use_python
shellcheck --external-sources .ci/run .ci/*.sh .ci/*/*.sh
ruff check --no-cache .ci tests/interop
ruff format --no-cache --check .ci tests/interop
mypy --strict --cache-dir "$TOOLS/mypy" .ci/support/*.py tests/interop

use_node
(cd tests/interop && biome check --error-on-warnings)
tsc --project "$TOOLS/node"
