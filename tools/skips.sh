#!/usr/bin/env bash
# Counts the tests that the given logs report as skipped for want of real data.
set -euo pipefail

skips=$(cat "$@" | { grep -o 'EZMAP_DATA lacks .*' || true; })
if [[ -z $skips ]]; then
    echo "No test was skipped for want of real data."
    exit
fi
echo "Tests skipped for want of real data: $(wc -l <<<"$skips")"
sort <<<"$skips" | uniq -c
if [[ -n ${CI:-} && -d $EZMAP_DATA ]]; then
    echo "$EZMAP_DATA exists, so CI must find all of the data there." >&2
    exit 1
fi
