#!/usr/bin/env bash
# swarm.sh all|sample TANDEM...: 300 ticks of examples/swarm must end on the hash in swarm.hash, however
# they are run.
set -euo pipefail
extent=$1
tandem=("${@:2}")
cd "$(dirname "$0")/../.."
pinned=$(<tests/proof/swarm.hash)
status=0

swarm() {
    "${tandem[@]}" run examples/swarm --headless --hash "$@" | tail -n 1
}

expect_pinned() {
    local line
    line=$(swarm --ticks 300 "$@")
    echo "$line  $*"
    if [[ $line != "$pinned" ]]; then
        echo "expected: $pinned"
        status=1
    fi
}

# The command refuses an instruction set that the CPU lacks, with status 2.
supports() {
    local code=0
    swarm --ticks 0 --simd "$1" >/dev/null 2>&1 || code=$?
    ((code != 2))
}

if [[ $extent == all ]]; then
    for threads in 1 2 3 8; do
        expect_pinned --threads "$threads"
    done
    for schedule in single fork-join pinned; do
        expect_pinned --schedule "$schedule" --threads 3
    done
    for simd in scalar sse2 avx2 avx512 neon; do
        if supports "$simd"; then
            expect_pinned --simd "$simd"
        fi
    done
    other=$(swarm --ticks 300 --seed 1)
    if [[ $other == "$pinned" ]]; then
        echo "--seed 1 gives the same hash"
        status=1
    fi
else
    # ThreadSanitizer misses races on vectors wider than four lanes.
    if supports sse2; then narrow=sse2; else narrow=neon; fi
    expect_pinned --threads 3 --simd "$narrow"
    expect_pinned --threads 2 --schedule pinned
fi

((status == 0)) || echo "If all agree and the rules were meant to change, put the new line in tests/proof/swarm.hash."
exit "$status"
