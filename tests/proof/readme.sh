#!/usr/bin/env bash
# readme.sh COMMAND...: plays the game in the README, with COMMAND as `tandem`.
set -euo pipefail
readme=$(dirname "${BASH_SOURCE[0]}")/../../README.md
game=$(mktemp -d)
trap 'rm -r "$game"' EXIT

# block LANGUAGE N prints the Nth code block in that language.
block() {
    awk -v fence="\`\`\`$1" -v wanted="$2" '/^```/ { inside = $0 == fence && ++seen == wanted; next } inside' "$readme"
}

block json 1 >"$game/game.json"
block c 1 >"$game/sim.c"
block c 2 >"$game/view.c"

one=$("$@" run "$game" --headless --ticks 30 --hash --schedule single --simd scalar)
many=$("$@" run "$game" --headless --ticks 30 --hash --threads 3 --screenshot "$game/frame.png")
echo "$one"
[[ $one == "tick 30 hash "* && ${many##*$'\n'} == "$one" && -s $game/frame.png ]]
