#!/bin/sh
# Runs a batch as N shards under GNU parallel, and writes all their JSONL records:
#
#   shards.sh N PATH... [OPTION]...
#
# The exit status is the highest of any shard, or 2 if none ran a scenario. Options for parallel
# itself, such as --sshlogin, go in $PARALLEL. Each shard takes one core, so that parallel decides
# how many run on a machine.
set -eu
case ${1-} in
  '' | 0* | *[!0-9]*)
    echo "Usage: shards.sh N PATH... [OPTION]..., where N is the number of shards" >&2
    exit 2
    ;;
esac
count=$1
shift
log=$(mktemp)
trap 'rm -f "$log"' EXIT

# Parallel gives a meaning to {}, {.}, ::: and more in its own arguments, but to nothing in its
# input. So it gets whole commands as input, with the user's arguments quoted for the shell.
arguments=
for argument; do
  arguments="$arguments $(printf '%s\n' "$argument" | sed "s/'/'\\\\''/g; 1s/^/'/; \$s/\$/'/")"
done

# grep copies the records, and exits with 1 if there are none and with 2 if it cannot write them.
copied=0
for shard in $(seq "$count"); do
  printf 'moongrid batch --format jsonl -j 1 --shard %s%s\0' "$shard/$count" "$arguments"
done | parallel --null --joblog "$log" --keep-order | grep --text --line-buffered '' || copied=$?

# A shard that was killed, or never ran, counts as a failure.
worst=$(awk -F '\t' -v count="$count" '
  NR > 1 { status = $8 > 0 || $7 < 0 ? 3 : $7; if (status > worst) worst = status }
  END { print NR - 1 == count ? worst + 0 : 3 }' "$log")

# A shard cannot tell that the others are empty too, as when --filter matches nothing.
if [ "$copied" -eq 1 ] && [ "$worst" -eq 0 ]; then
  echo "shards.sh: no scenario was found in any shard" >&2
fi
exit $((copied > 0 && worst < 2 ? 2 : worst))
