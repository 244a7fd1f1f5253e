#!/usr/bin/env bash
# The examples have no lint finding, for any host, but those that docs/lint-and-diff.md explains.
set -euo pipefail
source .ci/tools.sh
build_tests

# A warning alone would leave the exit status at 0.
lint() {
    local report
    report=$(target/debug/mcpwright lint "$1" --host all --allow additional-properties default "${@:2}" 2>&1) || true
    echo "$report"
    grep --quiet --line-regexp '0 errors, 0 warnings' <<<"$report"
}

for example in weather files code_review; do
    "target/debug/examples/$example" --contract | lint -
done
lint examples/library/contract.yaml ref
target/debug/examples/conformance --contract |
    lint - ref root-union no-type const named-2020-12 unclosed-object open-object
