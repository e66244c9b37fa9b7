# Builds for Windows x64, and runs the main job and jest under Wine.
# This is Rust's GNU target under the file name of the MSVC one, which a release is built with.
. "$here/common.sh"
. "$here/wine.sh"

readonly target=x86_64-pc-windows-gnu

install_wine
install_git

# napi-build wants a libnode to link. An empty one does, since the addon looks its symbols up as it loads.
export LIBNODE_PATH=$folder/libnode
if [ ! -d "$LIBNODE_PATH" ]; then
  mkdir "$LIBNODE_PATH"
  touch "$LIBNODE_PATH/libnode.dll"
  $compiler-ar rc "$LIBNODE_PATH/libnode.a"
fi
build_with_std $target

mkdir -p "$drive/binaries"
for binary in blast-radius-native blast-radius-drop-in; do
  $compiler-strip -o "$drive/binaries/$binary.win32-x64-msvc.node" "$CARGO_TARGET_DIR/$target/debug/${binary//-/_}.dll"
done
copy_project "$drive/project" --os=win32 --cpu=x64 --no-bin-links
cp "$drive"/binaries/* "$drive/project"
cd "$drive/project"

# Only npm on Windows writes the .cmd files that start a package's commands.
[ -d node_modules/.bin ] || on_windows node 'C:\node\node_modules\npm\bin\npm-cli.js' rebuild --ignore-scripts
on_windows node scripts/platform-check/wine-faults.js
on_windows node scripts/run-main-job.js 'C:\binaries' node
wineserver --wait

export NODE_OPTIONS='--require C:/project/scripts/platform-check/no-keep-alive.js'
cores=$(nproc) shards=()
for ((core = 0; core < cores; core++)); do
  UNDER_WINE=1 on_core $core node node_modules/jest/bin/jest.js --runInBand --forceExit --testTimeout 300000 \
    --shard "$((core + 1))/$cores" --passWithNoTests "$@" &
  shards+=($!)
done
status=0
for shard in "${shards[@]}"; do wait "$shard" || status=1; done
exit $status
