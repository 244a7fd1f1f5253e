#!/usr/bin/env bash
# Installs the CLI from its packages and from git. Each must scaffold crates that need no edit.
set -euo pipefail
# shellcheck source=.ci/support/scaffolds.sh
source .ci/support/scaffolds.sh

try_installed() {
    local way=$1 dependency=$2
    shift 2
    cd "$scratch"
    cargo install --quiet --debug --root "$scratch/$way" mcpwright-cli "$@"
    local mcpwright=$scratch/$way/bin/mcpwright

    "$mcpwright" new "$way-starter"
    "$mcpwright" new "$way-library" --from "$checkout/examples/library/contract.yaml"
    for crate in "$way-starter" "$way-library"; do
        grep --quiet "^mcpwright = .*$dependency" "$crate/Cargo.toml"
        cargo_without_warnings "$crate" test
    done
    [[ $(cd "$way-starter" && "$mcpwright" call greet --args '{"name": "Ada"}') == *"Hello, Ada!"* ]]
    [[ $(cd "$way-library" && "$mcpwright" export) == *search_books* ]]
    cd "$checkout"
}

# Installing and scaffolding build every package, so `cargo package` need not.
cargo package --quiet --workspace --no-verify --allow-dirty
python3 .ci/support/registry.py "$CARGO_TARGET_DIR/package" "$scratch/packages"
index=file://$scratch/packages/index
# The packages are made for the default registry, so the command's own manifest looks for the others there.
patches=(--config "registries.local.index='$index'")
for package in codegen contract templates; do
    patches+=(--config "patch.crates-io.mcpwright-$package.registry='local'")
    patches+=(--config "patch.crates-io.mcpwright-$package.version='*'")
done
try_installed registry "registry-index = \"$index" --index "$index" "${patches[@]}"

mkdir "$scratch/repository"
git ls-files -z --cached --others --exclude-standard | tar --create --null --files-from - | tar --extract -C "$scratch/repository"
git -C "$scratch/repository" init --quiet
git -C "$scratch/repository" add .
git -C "$scratch/repository" -c user.name=ci -c user.email=ci@example.com commit --quiet --message Snapshot
try_installed git "git = \"file://$scratch/repository" --git "file://$scratch/repository"

echo "A copy of the command, which cannot tell where it came from, says what to pass"
cp "$scratch/registry/bin/mcpwright" "$scratch/copied"
[[ $("$scratch/copied" new "$scratch/unplaced" 2>&1 || true) == *--runtime-path* && ! -e $scratch/unplaced ]]
