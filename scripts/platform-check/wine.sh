# Sets up Wine with Node and git for Windows, and gives `on_windows` to run a command there.

folder=$tools/windows
readonly drive=$folder/prefix/drive_c compiler=x86_64-w64-mingw32
export WINEPREFIX=$folder/prefix WINEDEBUG=-all
# Nothing here needs a display or a console, and each would slow the start of every process.
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winex11.drv,conhost.exe='
export WINEPATH='C:\node;C:\git\mingw64\bin'

# Node under Wine cannot write to a Unix pipe or terminal, so its output goes through a file.
on_windows() {
  local output status=0
  output=$(mktemp)
  HOME=$folder/home LC_ALL=C.UTF-8 NODE_EXTRA_CA_CERTS= npm_config_offline=true npm_config_update_notifier=false \
    wine "$@" >"$output" 2>&1 </dev/null &
  tail --pid=$! --sleep-interval=0.2 --lines=+1 --follow "$output"
  wait $! || status=$?
  rm "$output"
  return $status
}

# Like `on_windows`, in a Wine of its own on one core. A process and its server answer each other
# thousands of times, which is twice as fast there.
on_core() (
  local core=$1 prefix=$folder/prefix-$1
  shift
  if [ ! -d "$prefix" ]; then
    mkdir -p "$prefix/dosdevices"
    cp "$WINEPREFIX"/{*.reg,.update-timestamp} "$prefix"
    ln -s "$drive" "$prefix/drive_c"
    ln -s "$drive" "$prefix/dosdevices/c:"
    ln -s / "$prefix/dosdevices/z:"
  fi
  WINEPREFIX=$prefix
  trap 'wineserver --kill' EXIT
  taskset --cpu-list --pid "$core" $BASHPID >/dev/null
  on_windows "$@"
)

install_wine() {
  install_packages wine wine64 gcc-mingw-w64-x86-64-win32 libz-mingw-w64-dev
  [ ! -e "$drive/node/node.exe" ] || return 0
  mkdir -p "$folder/home"
  on_windows wineboot --init
  on_windows winecfg -v win10
  $compiler-gcc -shared "$here/random.c" -o "$drive/windows/system32/bcryptprimitives.dll" -lbcrypt
  CONDA_OVERRIDE_WIN=10 micromamba create --quiet --yes --prefix "$drive/node" --platform win-64 \
    --channel conda-forge nodejs=20.20.0
}

# No registry here has git for Windows, but git's own source has the port.
install_git() {
  local git=$drive/git/mingw64 source=$folder/git-source program
  [ ! -e "$git/bin/sh.exe" ] || return 0
  debian_13 source --download-only git
  mkdir -p "$source" "$git"/{bin,libexec/git-core,share/git-core/templates/{hooks,info}}
  tar --extract --strip-components=1 --directory "$source" --file "$tools"/apt/git_*.orig.tar.xz
  make --silent --directory "$source" --jobs "$(nproc)" git.exe \
    uname_S=MINGW uname_R=3.0 uname_M=x86_64 uname_O=Msys MSYSTEM=MINGW64 \
    CC=$compiler-gcc AR=$compiler-ar RC="$compiler-windres -O coff" CFLAGS='-O0 -w' LDFLAGS='-static -s' \
    NO_{OPENSSL,CURL,EXPAT,GETTEXT,ICONV,PERL,TCLTK}=1 USE_LIBPCRE= USE_NED_ALLOCATOR= HAVE_LIBCHARSET_H=
  for program in bin/git bin/git-upload-pack bin/git-receive-pack libexec/git-core/git; do
    cp "$source/git.exe" "$git/$program.exe"
  done
  touch "$git/share/git-core/templates/info/exclude"
  $compiler-gcc -municode "$here/one-command.c" -o "$git/bin/sh.exe"
}
