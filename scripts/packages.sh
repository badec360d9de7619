#!/bin/sh
# Installs what some jobs need and this machine lacks: packages.sh [--check] JOB...
# It says so first. With --check, or where there is no apt-get, it only names what is missing.
set -eu

lua_cflags=${LUA_CFLAGS-$(pkg-config --cflags "${LUA_PACKAGE:-lua5.4}" 2>/dev/null || true)}

# A job, a Debian package, and a command that succeeds if it is there.
needs() {
  cat <<NEEDS
build gcc command -v ${CC:-cc}
build libc6-dev echo '#include <stdio.h>' | ${CC:-cc} -E -
build binutils command -v ${OBJCOPY:-objcopy}
build pkg-config command -v pkg-config
build liblua5.4-dev printf '#if !__has_include(<lua.h>)\n#error\n#endif\n' | ${CC:-cc} $lua_cflags -E -
build lua5.4 command -v ${LUA:-lua5.4}
build libjansson-dev pkg-config --exists jansson
build libutf8proc-dev pkg-config --exists libutf8proc
build zlib1g-dev pkg-config --exists zlib
build libpng-dev pkg-config --exists libpng
build libgif-dev echo '#include <gif_lib.h>' | ${CC:-cc} -E -
test tmux command -v tmux
test netpbm command -v giftopnm
test lua-busted ${LUA:-lua5.4} -e 'require "busted.runner"'
test lua-unit ${LUA:-lua5.4} -e 'require "luaunit"'
test bsdutils command -v script
test parallel parallel --version | grep GNU
test perl command -v prove
test python3 command -v python3
test procps command -v pkill
test time test -x /usr/bin/time
test luajit command -v luajit
test lua5.1 command -v lua5.1
test lua5.3 command -v lua5.3
test locales test -f /usr/share/i18n/locales/de_DE
test libsdl2-dev pkg-config --exists sdl2
test libsdl2-gfx-dev pkg-config --exists SDL2_gfx
test lua-inspect test -f /usr/share/lua/5.1/inspect.lua
test lua-binaryheap test -f /usr/share/lua/5.1/binaryheap.lua
test lua-fifo test -f /usr/share/lua/5.1/fifo.lua
golly golly command -v bgolly
lint gcc command -v gcc
lint clang command -v clang
lint clang-format command -v clang-format
lint clang-tidy command -v clang-tidy
lint libsdl2-gfx-dev pkg-config --exists SDL2_gfx
lint lua-check command -v luacheck
lint npm command -v npm
browser chromium command -v chromium
fuzz clang command -v clang
fuzz libclang-rt-dev test -f "\$(clang -print-runtime-dir)/libclang_rt.fuzzer-\$(uname -m).a"
cross gcc-aarch64-linux-gnu command -v aarch64-linux-gnu-gcc
cross libc6-dev-arm64-cross echo '#include <stdio.h>' | aarch64-linux-gnu-gcc -E -
cross qemu-user command -v qemu-aarch64
installcheck luarocks command -v luarocks
installcheck zip command -v zip
installcheck unzip command -v unzip
installcheck git command -v git
installcheck g++ command -v c++
installcheck groff-base command -v groff
bench golly command -v bgolly
bench hyperfine command -v hyperfine
bench python3-numpy ${PYTHON:-/usr/bin/python3} -c 'import numpy'
NEEDS
}

may_install=true
if [ "${1-}" = --check ]; then
  may_install=false
  shift
fi

missing=$(needs | while read -r job package probe; do
  case " $* " in
    *" $job "*) sh -c "$probe" </dev/null >/dev/null 2>&1 || printf ' %s' "$package" ;;
  esac
done)
[ -n "$missing" ] || exit 0

as_root=
if [ "$(id -u)" != 0 ]; then
  as_root=sudo
  command -v sudo >/dev/null || may_install=false
fi
if ! $may_install || ! command -v apt-get >/dev/null; then
  echo "Please install these Debian packages, or your system's equivalents:$missing" >&2
  exit 1
fi

# A new machine often runs apt by itself. apt's own option to wait covers only one of its locks.
apt_get() {
  tries=300
  until said=$($as_root env LC_ALL=C DEBIAN_FRONTEND=noninteractive apt-get -qq "$@" 2>&1); do
    case $tries:$said in
      300:*"Could not get lock"*) echo "Waiting up to ten minutes for another apt to finish" >&2 ;;
      [1-9]*"Could not get lock"*) ;;
      *) echo "$said" >&2 && exit 1 ;;
    esac
    tries=$((tries - 1))
    sleep 2
  done
}

echo "Installing the Debian packages that are missing:$missing" >&2
apt_get update
# shellcheck disable=SC2086 # one word for each package
apt_get install -y --no-install-recommends $missing
