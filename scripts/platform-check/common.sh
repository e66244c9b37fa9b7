# What the check of each platform needs. Every installer does nothing if its work is there.

readonly rust=1.94.0
export PATH=$tools/rust/bin:$PATH CARGO_TARGET_DIR=$tools/build CARGO_PROFILE_DEV_DEBUG=0

# conda-forge has no standard library for musl or Windows, so those are built from rust-src.
install_rust() {
  [ ! -x "$tools/rust/bin/cargo" ] || return 0
  micromamba create --quiet --yes --no-deps --prefix "$tools/rust" --channel conda-forge \
    "rust=$rust" "rust-src=$rust" "rust-std-x86_64-unknown-linux-gnu=$rust" "rust-std-aarch64-apple-darwin=$rust"
}

build_with_std() {
  (cd "$project" && RUSTC_BOOTSTRAP=1 cargo build --locked --workspace -Zbuild-std --target "$1")
}

install_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query --show --showformat '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -qq --no-install-recommends "${missing[@]}"
}

# Runs apt-get on Debian 13 with lists of its own, so that the machine's stay as they are. Files land in $tools/apt.
debian_13() {
  local folder=$tools/apt
  local options=(-qq -o "Dir::Etc::SourceParts=$folder/sources" -o Dir::Etc::SourceList=/dev/null
    -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder/cache")
  mkdir -p "$folder"/{sources,lists/partial,cache}
  sed -e '/^$/Q' -e 's/^Types:.*/Types: deb deb-src/' -e 's/^Suites:.*/Suites: trixie/' \
    /etc/apt/sources.list.d/debian.sources >"$folder/sources/debian.sources"
  (cd "$folder" && apt-get "${options[@]}" update && apt-get "${options[@]}" "$@")
}

# Copies the project as it stands, with its uncommitted files, and installs its packages for another platform.
# Usage: copy_project <folder> <options for npm ci...>
copy_project() {
  local folder=$1
  shift
  mkdir -p "$folder"
  find "$folder" -mindepth 1 -maxdepth 1 ! -name node_modules -exec rm -rf {} +
  (cd "$project" && { git ls-files -z --cached --others --exclude-standard && printf 'cli/mcp-sdk.bundle.js\0'; } |
    tar --create --null --ignore-failed-read --files-from -) | tar --extract --directory "$folder"
  cmp --silent "$folder/package-lock.json" "$folder/node_modules/.installed-from" && return 0
  (cd "$folder" && npm ci --ignore-scripts --loglevel=error "$@")
  cp "$folder/package-lock.json" "$folder/node_modules/.installed-from"
}
