# shellcheck shell=bash
# Sourced by the suites that build new crates. Those live outside the checkout, and share its target folder.

source .ci/tools.sh
checkout=$PWD
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$checkout/target} CARGO_PROFILE_DEV_DEBUG=false
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# A server with task tools keeps its store here.
export XDG_STATE_HOME=$scratch/state

# Builds the CLI of this checkout, and puts a copy on the PATH.
use_own_cli() {
    build_tests
    mkdir "$scratch/bin"
    cp "$CARGO_TARGET_DIR/debug/mcpwright" "$scratch/bin"
    PATH=$scratch/bin:$PATH
}

# Runs cargo in a crate, and fails if it has anything to say.
cargo_without_warnings() {
    local crate=$1 said
    shift
    if ! said=$(cd "$crate" && cargo --quiet "$@" 2>&1 >"$scratch/stdout") || [[ -n $said ]]; then
        cat "$scratch/stdout" - <<<"$said" >&2
        return 1
    fi
}

# Compares one member of two JSON files, or the whole files.
same_json() {
    python3 -c '
import json, sys
first, second = (json.load(open(path, encoding="utf-8")) for path in sys.argv[1:3])
for member in sys.argv[3:]:
    first, second = first[member], second[member]
sys.exit(0 if first and first == second else f"{sys.argv[1]} and {sys.argv[2]} differ")' "$@"
}
