"""Makes a registry in a folder from the crates that `cargo package --workspace` left.

Usage: registry.py PACKAGE_FOLDER REGISTRY_FOLDER
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path


def default_index() -> str:
    """The index that the lock file names for outside dependencies."""
    sources = (
        line
        for line in Path("Cargo.lock").read_text().splitlines()
        if line.startswith('source = "registry+')
    )
    return next(sources).removeprefix('source = "registry+').removesuffix('"')


def main(packages: Path, registry: Path) -> None:
    # cargo's own index is an overlay on the default registry, so it leaves that unnamed.
    shutil.copytree(packages / "tmp-registry", registry)
    index = registry / "index"
    for path in index.rglob("mcpwright*"):
        entry = json.loads(path.read_text())
        for dependency in entry["deps"]:
            dependency["registry"] = (
                None if dependency["name"].startswith("mcpwright") else default_index()
            )
        path.write_text(json.dumps(entry) + "\n")
    (index / "config.json").write_text(
        json.dumps({"dl": registry.as_uri() + "/{crate}-{version}.crate"})
    )
    identity = ["-c", "user.name=ci", "-c", "user.email=ci@example.com"]
    for command in (
        ["init", "--quiet"],
        ["add", "."],
        [*identity, "commit", "--message", "Publish"],
    ):
        subprocess.run(
            ["git", *command], cwd=index, check=True, stdout=subprocess.DEVNULL
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
