#!/usr/bin/env bash
# repin.sh [BUILD FOLDER]: rewrites every pinned hash that depends on the rules of physics.
set -euo pipefail
cd "$(dirname "$0")/../.."
build=${1:-build/release}

cmake --build "$build" --target tandem physics_determinism_test
scenes=$("$build/tests/physics_determinism_test" --print-pins)
swarm=$("$build/bin/tandem" run examples/swarm --headless --hash --ticks 120 | tail -n 1)
echo "$scenes" | tee tests/physics/pinned.hash
echo "$swarm" | tee tests/proof/swarm.hash
tests/proof/sandbox.sh --pin all "$build/bin/tandem"
