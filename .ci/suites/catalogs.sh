#!/usr/bin/env bash
# Generates real servers' catalogs, lints and compiles the code, and sends seeded values through it.
#
#   catalogs.sh        one share of the catalogs, chosen by the commit, and the protocol's own schema
#   catalogs.sh 3      that share
#   catalogs.sh all    every share
set -euo pipefail

readonly shares=8
# It defines a tool twice. tests/suites checks its diagnostic.
readonly refused=toucan-visual-ui-debug-agent-mcp.json

shared=$(cd "${MCPWRIGHT_SHARED:-../shared}" && pwd)
catalogs=("$shared"/contracts/real/*.json)
[[ -f ${catalogs[0]} ]]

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
    cargo clippy --quiet -p mcpwright-generated-tests --tests -- -D warnings
    cargo test --quiet -p mcpwright-generated-tests
    unset MCPWRIGHT_SCHEMAS
}

export CARGO_INCREMENTAL=0 MCPWRIGHT_SCHEMAS=$shared/mcp-schema/2026-07-28.json
case ${1:-} in
    all) for ((share = 0; share < shares; share++)); do run_share "$share"; done ;;
    "") run_share $(($(git rev-parse HEAD 2>/dev/null | cksum | cut -d' ' -f1 || true) % shares)) ;;
    *) run_share "$1" ;;
esac
