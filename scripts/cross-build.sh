#!/usr/bin/env bash
# Builds the Linux glibc binaries of a release into target/release-binaries, checks what they need
# at run time, and runs the main job with each (under qemu for the other architecture).
# Usage: scripts/cross-build.sh [x64] [arm64]
# Needs Linux, python3, binutils, and either rustup or micromamba. For qemu on Debian:
# apt-get install qemu-user libc6-arm64-cross libstdc++6-arm64-cross
set -euo pipefail
cd "$(dirname "$0")/.."

readonly glibc=2.17 rust=1.94.0
readonly tools=$PWD/target/cross-tools output=$PWD/target/release-binaries
[ $# -gt 0 ] || set -- x64 arm64
mkdir -p "$tools" "$output"

if [ ! -x "$tools/zig/bin/cargo-zigbuild" ]; then
  python3 -m venv "$tools/zig"
  "$tools/zig/bin/pip" install --quiet ziglang cargo-zigbuild
fi
export PATH=$tools/zig/bin:$PATH

# Where rustup cannot fetch a target, conda-forge's Rust has it.
ensure_target() {
  [ ! -d "$(rustc --print target-libdir --target "$1")" ] || return 0
  if [ ! -x "$tools/rust/bin/cargo" ]; then
    ! rustup target add "$1" 2>/dev/null || return 0
    micromamba create --quiet --yes --prefix "$tools/rust" --channel conda-forge "rust=$rust" "rust-std-$1=$rust"
  fi
  export PATH=$tools/rust/bin:$PATH
}

check_needs() {
  local newest others
  newest=$(readelf --version-info "$1" | grep -o 'GLIBC_[0-9.]*' | cut -d_ -f2 | sort -V | tail -n 1)
  others=$(readelf --dynamic "$1" | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p' | grep -Ev '^(lib(c|m|dl|pthread|rt|util)\.so|ld-linux)' || true)
  if [ -n "$others" ] || [ "$(printf '%s\n' "$newest" $glibc | sort -V | tail -n 1)" != $glibc ]; then
    echo "$1 needs glibc $newest and: ${others:-nothing else}" >&2
    exit 1
  fi
  echo "ok: $(basename "$1") needs glibc $newest and no other library"
}

run_main_job() {
  local cpu=$1 machine=$2 runner=(node)
  if [ "$cpu" != "$(node -p process.arch)" ]; then
    [ -d "$tools/node-$cpu" ] || npm install --silent --force --prefix "$tools/node-$cpu" "node-linux-$cpu@20"
    runner=("qemu-$machine" -L "/usr/$machine-linux-gnu" "$tools/node-$cpu/node_modules/node-linux-$cpu/bin/node")
  fi
  node scripts/run-main-job.js "$output" "${runner[@]}"
}

for cpu in "$@"; do
  case $cpu in
    x64) machine=x86_64 ;;
    arm64) machine=aarch64 ;;
    *) echo "Unknown architecture $cpu. Give x64 or arm64." >&2; exit 2 ;;
  esac
  target=$machine-unknown-linux-gnu
  ensure_target "$target"
  cargo zigbuild --release --locked --workspace --target-dir target/cross --target "$target.$glibc"
  for name in blast-radius-native blast-radius-drop-in; do
    cp "target/cross/$target/release/lib${name//-/_}.so" "$output/$name.linux-$cpu-gnu.node"
    check_needs "$output/$name.linux-$cpu-gnu.node"
  done
  run_main_job "$cpu" "$machine"
done
