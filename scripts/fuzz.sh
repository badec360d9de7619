#!/bin/sh
# Runs the fuzzers from their seeds: fuzz.sh BUILD_FOLDER RUNS TARGET...
# An input that breaks one is saved in BUILD_FOLDER; give it to fuzz_TARGET there to see it again.
set -eu
build=$1
runs=$2
shift 2

for target; do
  corpus=$build/corpus/$target
  rm -rf "$corpus"
  mkdir -p "$corpus"
  grep -n "^$target " spec/fuzz/seeds.txt | while IFS= read -r line; do
    printf %b "${line#* }" >"$corpus/seed${line%%:*}"
  done
  "$build/fuzz_$target" "$corpus" -seed="${FUZZ_SEED:-1}" -runs="$runs" -max_len=512 -timeout=60 \
    -artifact_prefix="$build/$target-" 2>"$build/$target.log" ||
    { grep -v '^#[0-9]' "$build/$target.log" | tail -n 60 >&2; exit 1; }
  echo "$target: $(tail -n 1 "$build/$target.log")"
done
