#!/bin/sh
# Checks format, lints and Lua types: lint.sh BUILD_FOLDER [--mend]
# With --mend it rewrites the format instead. The two tools that Debian lacks go in BUILD_FOLDER/tools.
set -eu
build=$1
tools=$(realpath -m "$build/tools")
PATH=$tools/node_modules/.bin:$tools/conda/bin:$PATH

c_files=$(find include src spec scripts -name '*.[ch]' ! -path 'scripts/bench/baselines/*' | sort)
lua_folders="src rules scripts spec"

if [ ! -x "$tools/node_modules/.bin/stylua" ]; then
  echo "Installing stylua from npm into $build/tools" >&2
  npm install --silent --no-save --prefix "$tools" @johnnymorganz/stylua-bin@2.5.2
fi

# shellcheck disable=SC2086 # the lists are meant to be split
if [ "${2-}" = --mend ]; then
  clang-format -i $c_files
  stylua $lua_folders
  exit
fi

if ! command -v lua-language-server >/dev/null; then
  if ! command -v micromamba >/dev/null; then
    echo "Please install lua-language-server, or micromamba, which can fetch it" >&2
    exit 1
  fi
  echo "Installing lua-language-server from conda-forge into $build/tools" >&2
  micromamba create -q -y -p "$tools/conda" -c conda-forge lua-language-server=3.17
fi

echo "clang-format"
# shellcheck disable=SC2086
clang-format --dry-run --Werror $c_files

echo "stylua"
# shellcheck disable=SC2086
stylua --check $lua_folders

echo "luacheck"
# shellcheck disable=SC2086
luacheck --quiet $lua_folders

echo "lua-language-server"
lua-language-server --check . --checklevel Warning --logpath "$tools/log" --metapath "$tools/meta" \
  >"$tools/types.log" || { tr '\r' '\n' <"$tools/types.log" | grep -v '^[>= ]*$\|^>'; exit 1; }

echo "clang-tidy"
flags="-std=c11 -D_GNU_SOURCE -Iinclude -Isrc $(pkg-config --cflags "${LUA_PACKAGE:-lua5.4}" SDL2_gfx | sed 's/-I/-isystem /g')"
# shellcheck disable=SC2086
echo "$c_files" | grep '\.c$' | xargs -P "$(nproc)" -I FILE clang-tidy --quiet FILE -- $flags
