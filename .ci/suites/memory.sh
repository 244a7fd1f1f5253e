#!/usr/bin/env bash
# Memory stays flat over a million calls and ten thousand dropped connections.
set -euo pipefail
source .ci/tools.sh
ignored_tests memory_is_flat
