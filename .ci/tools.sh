# shellcheck shell=bash
# What the scripts share. Source it from the root of the checkout. Tools are installed under target/.

TOOLS="$PWD/target/tools"
export CARGO_INCREMENTAL="${CARGO_INCREMENTAL:-0}"

# Puts Node 22, the npm clients, the conformance suite and their linters on the PATH.
use_node() {
    mkdir -p "$TOOLS/node"
    if ! cmp -s tests/interop/package.json "$TOOLS/node/installed.json"; then
        cp tests/interop/package.json "$TOOLS/node"
        (cd "$TOOLS/node" && npm install --silent --no-audit --no-fund && cp package.json installed.json)
    fi
    # Node looks for packages beside the script that imports them.
    cp tests/interop/*.ts tests/interop/tsconfig.json "$TOOLS/node"
    PATH="$TOOLS/node/node_modules/.bin:$PATH"
}

# Puts PyPI's client, and the linters of Python and shell, on the PATH.
use_python() {
    if ! cmp -s tests/interop/requirements.txt "$TOOLS/python/installed.txt"; then
        python3 -m venv "$TOOLS/python"
        "$TOOLS/python/bin/pip" install --quiet -r tests/interop/requirements.txt
        cp tests/interop/requirements.txt "$TOOLS/python/installed.txt"
    fi
    PATH="$TOOLS/python/bin:$PATH"
}

# Builds the examples and test binaries just as the README's test command does, so nothing is built twice.
build_tests() {
    cargo test --workspace --locked --no-run --quiet
}

# Runs the process tests that are ignored by default and whose names hold the filter. Fails if there is none.
ignored_tests() {
    local listed
    listed=$(cargo test --workspace --locked --quiet --tests -- --ignored --list "$1")
    grep -q ': test$' <<<"$listed"
    cargo test --workspace --locked --quiet --tests -- --ignored --nocapture --test-threads 1 "$1" | grep -vE '^(running 0 tests|test result: ok. 0 passed.*|)$'
}

# Starts a server on loopback, sets URL once it listens, and remembers it for stop_servers.
export URL
SERVERS=()
start_server() {
    local log
    log=$(mktemp)
    "$@" 2>"$log" &
    SERVERS+=($!)
    for _ in {1..200}; do
        URL=$(grep -o 'http://.*/mcp' "$log") && rm "$log" && return
        sleep 0.05
    done
    cat "$log" >&2
    return 1
}

stop_servers() {
    if ((${#SERVERS[@]})); then
        kill -KILL "${SERVERS[@]}"
        wait "${SERVERS[@]}" 2>/dev/null || true
    fi
    SERVERS=()
}

# Runs the official suite in both revisions. The unscored scenarios count too, and so does any warning.
conformance_at() {
    local results
    for revision in 2025-11-25:33 2026-07-28:50; do
        results=$(mktemp -d)
        conformance server --url "$1" --requirements "${revision%:*}" --output-dir "$results" >"$results.log" 2>&1 || { cat "$results.log"; return 1; }
        node "$TOOLS/node/conformance-report.ts" "$results" "${revision%:*}" "${revision#*:}"
        rm -r "$results" "$results.log"
    done
}
