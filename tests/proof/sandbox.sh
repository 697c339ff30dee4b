#!/usr/bin/env bash
# sandbox.sh [--pin] all|SIMD TANDEM...: sandbox.tour plays every scene of examples/sandbox. The hash at the end
# of each must be the one in sandbox.hash, which --pin rewrites.
set -euo pipefail
pin=false
if [[ $1 == --pin ]]; then
    pin=true
    shift
fi
flags=(--threads 3)
[[ $1 == all ]] || flags+=(--simd "$1")
tandem=("${@:2}")
cd "$(dirname "$0")/../.."
tour=tests/proof/sandbox.tour

# Console lines that step to the tick before each change of scene.
lines() {
    awk '$3 == "Choose" { print "step " $1 - 1 - at "\nhash"; at = $1 - 1 } END { print "step 25\nhash" }' "$tour"
}

hashes=$(lines | "${tandem[@]}" run examples/sandbox --headless --console --input "$tour" "${flags[@]}" | grep hash)
if $pin; then
    echo "$hashes" >tests/proof/sandbox.hash
elif ! diff tests/proof/sandbox.hash - <<<"$hashes"; then
    echo "If physics or the scenes were meant to change: tests/proof/sandbox.sh --pin all build/release/bin/tandem"
    exit 1
fi
