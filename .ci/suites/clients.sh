#!/usr/bin/env bash
# Clients that others wrote, from npm and PyPI, against annotated and generated servers.
set -euo pipefail
source .ci/tools.sh
use_node
use_python
build_tests
trap stop_servers EXIT

for server in target/debug/examples/weather target/debug/weather-contract; do
    start_server "$server" --http 127.0.0.1:0
    node "$TOOLS/node/weather.ts" "$server" "$URL"
    python tests/interop/weather.py "$server" "$URL"
done

start_server target/debug/examples/code_review --store memory --http 127.0.0.1:0
node "$TOOLS/node/code-review.ts" target/debug/examples/code_review "$URL"

node "$TOOLS/node/authorized.ts" target/debug/fixture
