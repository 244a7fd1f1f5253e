#!/usr/bin/env bash
# The official conformance suite against examples/conformance.rs, with its tasks in SQLite.
set -euo pipefail
source .ci/tools.sh
use_node
build_tests
state=$(mktemp -d)
trap 'stop_servers; rm -r "$state"' EXIT

start_server target/debug/examples/conformance --http 127.0.0.1:0 --store "sqlite:$state/store.sqlite"
conformance_at "$URL"
