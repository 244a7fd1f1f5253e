#!/usr/bin/env bash
# Each feature builds alone, and a server that only annotates functions compiles none of the heavy crates.
set -euo pipefail
source .ci/tools.sh

for feature in "" $(sed -n '/^\[features\]/,/^\[dep/s/^\([a-z_]*\) = .*/\1/p' Cargo.toml); do
    echo "feature: ${feature:-none}"
    cargo clippy --quiet --locked -p mcpwright --lib --features "$feature" -- -D warnings
done

crates=$(cargo tree --locked -p mcpwright --edges normal,build --prefix none)
if grep -E '^(typify|prettyplease|rmcp|sqlx|libsqlite3|jsonschema |reqwest)' <<<"$crates"; then
    echo "a server with no features must not depend on those" >&2
    exit 1
fi
