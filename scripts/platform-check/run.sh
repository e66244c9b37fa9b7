#!/usr/bin/env bash
# Builds for platforms other than this machine's, and runs the main job and jest on those that can be run.
# Usage: scripts/platform-check/run.sh [musl] [windows] [macos] [-- <arguments for jest>]
# Needs Debian 12 on x64, root or sudo for apt-get, python3 and micromamba.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
project=$(realpath "$here/../..")
tools=$project/target/platform-tools
export here project tools

platforms=()
while [ $# -gt 0 ] && [ "$1" != -- ]; do
  case $1 in
    musl | windows | macos) platforms+=("$1") ;;
    *) echo "Unknown platform $1. Give musl, windows or macos." >&2; exit 2 ;;
  esac
  shift
done
[ $# -eq 0 ] || shift
[ ${#platforms[@]} -gt 0 ] || platforms=(musl windows macos)

. "$here/common.sh"
install_rust
(cd "$project" && node -e "require('./scripts/shell').installDependencies('.'); require('./scripts/bundle-sdk').bundleSdk()")

failed=()
for platform in "${platforms[@]}"; do
  # A shell of its own keeps one platform's variables from the next, and its `set -e` in force.
  bash -euo pipefail "$here/$platform.sh" "$@" || failed+=("$platform")
done
if [ ${#failed[@]} -gt 0 ]; then
  echo "FAILED: ${failed[*]}" >&2
  exit 1
fi
echo "ok: ${platforms[*]}"
