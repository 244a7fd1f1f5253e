#!/usr/bin/env bash
# A contract becomes a crate that builds with no warning, passes its tests and serves that contract.
set -euo pipefail
# shellcheck source=.ci/support/scaffolds.sh
source .ci/support/scaffolds.sh
shared=${MCPWRIGHT_SHARED:-../shared}
use_own_cli

serve() {
    local name=$1 contract=$2
    mcpwright new "$scratch/$name" --from "$contract" --runtime-path .
    cp Cargo.lock "$scratch/$name"
    cargo_without_warnings "$scratch/$name" test
    cargo_without_warnings "$scratch/$name" build
    mcpwright export -- "$CARGO_TARGET_DIR/debug/$name" >"$scratch/$name.json"
    same_json "$contract" "$scratch/$name.json" tools
}

serve from-weather "$checkout/examples/weather.json"
serve from-github "$shared/contracts/real/vendor-github.json"

echo "A handler that is not yet written is a tool error"
status=0
answer=$(cd "$scratch/from-weather" && mcpwright call lookup_weather --args '{"city": "Oslo"}') || status=$?
[[ $status == 1 && $answer == *"not implemented"* ]]

echo "Editing a handler does not regenerate; editing the contract does"
regenerates_after() {
    echo >>"$scratch/from-weather/$1"
    (cd "$scratch/from-weather" && cargo build --verbose 2>&1) | grep -c 'Running.*build-script-build' || true
}
[[ $(regenerates_after src/handlers.rs) == 0 && $(regenerates_after contract.json) == 1 ]]

echo "An annotated server's contract, generated into a crate, is advertised again"
"$CARGO_TARGET_DIR/debug/examples/conformance" --contract >"$scratch/annotated.json"
serve round-trip "$scratch/annotated.json"
same_json "$scratch/annotated.json" "$scratch/round-trip.json"
