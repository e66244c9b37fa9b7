# Compiles and links both binaries for darwin-arm64. Nothing here can run them.
. "$here/common.sh"

readonly target=aarch64-apple-darwin
folder=$tools/macos

if [ ! -x "$folder/zig/bin/cargo-zigbuild" ]; then
  python3 -m venv "$folder/zig"
  "$folder/zig/bin/pip" install --quiet ziglang==0.17.1 cargo-zigbuild==0.24.1
fi
export PATH=$folder/zig/bin:$PATH

# libgit2 asks for two of Apple's frameworks and calls nothing in them, so empty ones do in place of the SDK.
for name in Security CoreFoundation; do
  mkdir -p "$folder/frameworks/$name.framework"
  cat >"$folder/frameworks/$name.framework/$name.tbd" <<END
--- !tapi-tbd
tbd-version: 4
targets: [ arm64-macos ]
install-name: '/System/Library/Frameworks/$name.framework/Versions/A/$name'
...
END
done

cd "$project"
CARGO_TARGET_AARCH64_APPLE_DARWIN_RUSTFLAGS="-L framework=$folder/frameworks" \
  cargo zigbuild --locked --workspace --target $target
for binary in blast_radius_native blast_radius_drop_in; do
  # The first four bytes of a 64-bit Mach-O file.
  [ "$(od -An -N4 -tx4 "$CARGO_TARGET_DIR/$target/debug/lib$binary.dylib")" = ' feedfacf' ]
  echo "ok: $binary links for $target"
done
