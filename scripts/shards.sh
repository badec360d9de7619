#!/bin/sh
# Runs a batch as N shards under GNU parallel, and writes all their JSONL records:
#
#   shards.sh N PATH... [OPTION]...
#
# The exit status is the highest of any shard. Options for parallel itself, such as --sshlogin, go in
# $PARALLEL. Each shard takes one core, so that parallel decides how many run on a machine.
set -eu
count=$1
shift
log=$(mktemp)
trap 'rm -f "$log"' EXIT

seq "$count" | parallel --joblog "$log" --keep-order --quote \
  moongrid batch --format jsonl -j 1 --shard "{}/$count" "$@" || true

# A shard that was killed, or never ran, counts as a failure.
exit "$(awk -F '\t' -v count="$count" '
  NR > 1 { status = $8 > 0 || $7 < 0 ? 3 : $7; if (status > worst) worst = status }
  END { print NR - 1 == count ? worst + 0 : 3 }' "$log")"
