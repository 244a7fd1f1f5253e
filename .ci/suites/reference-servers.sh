#!/usr/bin/env bash
# Exports each official reference server, scaffolds a port of it, and exports the same contract from that.
set -euo pipefail
# shellcheck source=.ci/support/scaffolds.sh
source .ci/support/scaffolds.sh
use_own_cli

readonly version=2026.8.31
servers=$CARGO_TARGET_DIR/reference-servers
npm install --silent --no-audit --no-fund --prefix "$servers" \
    @modelcontextprotocol/server-{everything,filesystem,memory}@"$version"

port() {
    local name=$1
    shift
    mcpwright export -- "$servers/node_modules/.bin/mcp-server-$name" "$@" | tee "$scratch/$name.json" |
        mcpwright new "$scratch/$name-port" --from - --runtime-path .
    cp Cargo.lock "$scratch/$name-port"
    cargo_without_warnings "$scratch/$name-port" build
    (cd "$scratch/$name-port" && mcpwright export) >"$scratch/$name-port.json"
    same_json "$scratch/$name.json" "$scratch/$name-port.json"
}

port everything stdio
port filesystem "$scratch"
port memory

[[ $(mcpwright call echo --args '{"message": "hi"}' -- "$servers/node_modules/.bin/mcp-server-everything" stdio) == *hi ]]
