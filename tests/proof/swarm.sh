#!/usr/bin/env bash
# swarm.sh all|SIMD TANDEM...: 120 ticks of examples/swarm must end on the hash in swarm.hash.
# With the name of an instruction set they are run only once, on that.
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
    line=$(swarm --ticks 120 "$@")
    echo "$line  $*"
    if [[ $line != "$pinned" ]]; then
        echo "expected: $pinned"
        status=1
    fi
}

if [[ $extent == all ]]; then
    expect_pinned --threads 2 --schedule pinned --simd scalar
    expect_pinned --threads 3
    if [[ $(swarm --ticks 1 --seed 1) == "$(swarm --ticks 1)" ]]; then
        echo "--seed 1 gives the same hash"
        status=1
    fi
else
    expect_pinned --threads 3 --simd "$extent"
fi

((status == 0)) || echo "If all agree and the rules were meant to change, run tests/proof/repin.sh."
exit "$status"
