#!/usr/bin/env bash
# Every message that the runtime's tests saw, against its revision's schema. Run `cargo test --workspace` first.
set -euo pipefail
source .ci/tools.sh
cargo run --quiet --locked -p mcpwright-suites --features shared --bin wire-schema -- target/transcripts
