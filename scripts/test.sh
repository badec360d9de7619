#!/bin/sh
# Runs every suite against one build, and ends with their totals: test.sh BUILD_FOLDER
set -eu
export MOONGRID_BUILD="$1" LUA_CPATH="$1/?.so;;"
unset MOONGRID_THREADS MOONGRID_SIMD MOONGRID_PATH
log=$1/test.log

# Stock Lua can load a sanitized module only with the sanitizer's library ahead of it. That must not
# reach the programs that specs start, so it is given to the loader and not put in the environment.
lua=${LUA:-lua5.4}
if [ -n "${MOONGRID_PRELOAD-}" ]; then
  lua=$(command -v "$lua")
  lua="$(ldd "$lua" | awk '/ld-linux/ { print $1 }') --preload $MOONGRID_PRELOAD $lua"
  # The loader itself never frees its copy of that library's name.
  echo 'leak:add_name_to_object' >"$1/leaks.txt"
  LSAN_OPTIONS="suppressions=$(realpath "$1")/leaks.txt:print_suppressions=0"
  export LSAN_OPTIONS
fi
export MOONGRID_LUA="$lua"
busted="$lua $(command -v busted) --output TAP"

# Prints a suite's failures, and adds all its results to the file $results. A suite that fails
# without saying which test did, as in a crash, counts as one failure.
suite() {
  title=$1
  part=$results.part
  shift
  echo "$title"
  if ! "$@" >"$part" 2>&1 && ! grep -q '^not ok' "$part"; then
    tail -n 60 "$part"
    echo "not ok - $title" >>"$part"
  fi
  grep -q '^ok' "$part" || echo "not ok - $title ran no test" >>"$part"
  awk '/^not ok/ { failing = 1 } /^ok/ { failing = 0 } failing' "$part"
  cat "$part" >>"$results"
}

# shellcheck disable=SC2086 # the commands are meant to be split
test_the_core() {
  for simd in portable avx2 avx512; do
    if MOONGRID_SIMD=$simd "$1/moongrid" --version >/dev/null 2>&1; then
      suite "Grids from C, $simd" env MOONGRID_SIMD=$simd "$1/grid_test"
      suite "Large boards from C, $simd" env MOONGRID_SIMD=$simd "$1/large_test"
      suite "Primitives, $simd" env MOONGRID_SIMD=$simd $lua spec/script/bindings/primitives.lua
      suite "Properties, $simd" env MOONGRID_SIMD=$simd $busted --run properties
    else
      echo "ok - # SKIP this processor has no $simd" | tee -a "$results"
    fi
  done
  suite "Sims from C" "$1/sim_test"
  # The sanitizers make a run slow, so there only some of its allocations fail.
  suite "Failed allocations in a run" "$1/allocation_test" "$([ -n "${MOONGRID_PRELOAD-}" ] && echo 11 || echo 1)"
}

# The two halves run side by side. The one in the background ignores Ctrl-C and has to be
# killed, and for the same reason the specs of interrupts run in the foreground.
: >"$log"
: >"$log.core"
results=$log.core
test_the_core "$1" &
core=$!
trap 'kill $(pgrep -P "$core") "$core"; exit 130' INT
results=$log
# shellcheck disable=SC2086
suite "Rules, sims, the command line and the docs" $busted --run others
wait "$core"
cat "$log.core" >>"$log"

skipped=$(grep -c '^ok [0-9 ]*- # SKIP' "$log" || true)
failed=$(grep -c '^not ok' "$log" || true)
echo "$(($(grep -c '^ok' "$log") - skipped)) passed, $failed failed, $skipped skipped"
[ "$failed" = 0 ]
