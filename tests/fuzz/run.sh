#!/usr/bin/env bash
# tests/fuzz/run.sh --fixed COUNT [TARGET...]     the same inputs on every run and machine
# tests/fuzz/run.sh [--keep] SECONDS [TARGET...]  a search, from the seeds alone or, with --keep, from
#                                                 all that earlier such runs found
# Needs the asan preset's unit_tests, which ./run test builds.
set -euo pipefail
source "$(dirname "$0")/../../tools/setup.sh"
cd "$root"
export PATH=$EZMAP_TOOLS/env/bin:$PATH
export program=${FUZZ_PROGRAM:-build/asan/tests/fuzz/fuzz} folder=build/fuzz

export corpus=$folder/fresh length=-max_total_time
rm -rf "$corpus" "$folder/seeds"
if [[ ${1:-} == --keep ]]; then
    corpus=$folder/kept
    shift
elif [[ ${1:-} == --fixed ]]; then
    export FUZZ_FIXED=1
    length="-detect_leaks=0 -reload=0 -runs"
    shift
fi
length+="=${1:?say how many seconds or inputs}"
shift
FUZZ_SEEDS=$folder/seeds "$program"
[[ $# -gt 0 ]] || set -- $(ls "$folder/seeds")

fuzz() {
    local target=$1 log=$folder/$1.log TIMEFORMAT="%1U + %1S CPU seconds"
    mkdir -p "$corpus/$target"
    if { time FUZZ_TARGET=$target "$program" "$corpus/$target" "$folder/seeds/$target" $length \
        -timeout=60 -rss_limit_mb=2048 -print_final_stats=1 -print_funcs=0 \
        -artifact_prefix="$folder/$target-"; } >"$log" 2>&1; then
        echo "fuzz $target: $(awk '/^stat::number_of_executed/ {print $2}' "$log") inputs, $(tail -1 "$log")"
    else
        grep -v '^#[0-9]' "$log" | head -40 >&2
        echo "fuzz $target: FAILED after $(tail -1 "$log"). To repeat it:" \
            "FUZZ_TARGET=$target $program $(awk '/Test unit written/ {print $NF}' "$log")"
        return 1
    fi
}
export -f fuzz
printf '%s\n' "$@" | xargs -P "${FUZZ_JOBS:-$(nproc)}" -n 1 bash -c 'fuzz "$1"' _
