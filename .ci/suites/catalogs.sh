#!/usr/bin/env bash
# Generates real servers' catalogs, lints and compiles the code, and sends seeded values through it.
#
#   catalogs.sh        one share of the catalogs, the next with each commit, and the protocol's own schema
#   catalogs.sh 3      that share
#   catalogs.sh all    every share
set -euo pipefail

readonly shares=6
# It defines a tool twice. tests/suites checks its diagnostic.
readonly refused=toucan-visual-ui-debug-agent-mcp.json

shared=$(cd "${MCPWRIGHT_SHARED:-../shared}" && pwd)
catalogs=("$shared"/contracts/real/*.json)
[[ -f ${catalogs[0]} ]]

log=$(mktemp)
trap 'rm "$log"' EXIT

run_share() {
    local share=$1 chosen=() index
    for index in "${!catalogs[@]}"; do
        if ((index % shares == share)) && [[ ${catalogs[index]} != */"$refused" ]]; then
            chosen+=("${catalogs[index]}")
        fi
    done
    echo "Share $share of 0 to $((shares - 1)): ${#chosen[@]} catalogs"
    MCPWRIGHT_CATALOGS=$(IFS=: && echo "${chosen[*]}")
    export MCPWRIGHT_CATALOGS
    # As the lints and the tests are built, so that only the generated code is built again.
    cargo clippy --quiet --workspace --all-targets --all-features -- -D warnings
    cargo test --quiet --workspace --lib loses_nothing | tee "$log"
    (($(sed -n 's/^test result: ok. \([0-9]*\) passed.*/\1/p' "$log" | sort -n | tail -1) > ${#chosen[@]}))
    unset MCPWRIGHT_SCHEMAS
}

export CARGO_INCREMENTAL=0 MCPWRIGHT_SCHEMAS=$shared/mcp-schema/2026-07-28.json
case ${1:-} in
    all) for ((share = 0; share < shares; share++)); do run_share "$share"; done ;;
    "") run_share $(($(git rev-list --count HEAD 2>/dev/null || echo 0) % shares)) ;;
    *) run_share "$1" ;;
esac
