#!/usr/bin/env bash
# manual.sh COMMAND...: plays the games in the README and the manual, with COMMAND as `tandem`.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
tandem=("$@")
games=$(mktemp -d)
trap 'rm -r "$games"' EXIT

# put GAME/FILE PAGE LANGUAGE N... writes those code blocks of the page, counted in that language, to a file.
put() {
    mkdir -p "$games/${1%/*}"
    for number in "${@:4}"; do
        awk -v fence="\`\`\`$3" -v wanted="$number" \
            '/^```/ { inside = $0 == fence && ++seen == wanted; next } inside' "$2"
    done >"$games/$1"
    [[ -s $games/$1 ]]
}

# play GAME TICKS expects one hash from two unlike runs, and a picture.
play() {
    local run=("${tandem[@]}" run "$games/$1" --headless --ticks "$2" --hash --input random) one many
    one=$("${run[@]}" --schedule single --simd scalar)
    many=$("${run[@]}" --threads 3 --screenshot "$games/$1/frame.png")
    echo "$1: $one"
    [[ $one == "tick $2 hash "* && ${many##*$'\n'} == "$one" && -s $games/$1/frame.png ]]
}

put moths/sim.lua README.md lua 1
play moths 30

put coins/sim.lua docs/lua.md lua 1
play coins 30

put bats/sim.lua docs/lua.md lua 2 3 4 5
play bats 200

put balls/game.json docs/games.md json 3
put balls/sim.c docs/games.md c 1
put balls/view.c docs/games.md c 2
play balls 30

put menu/sim.lua docs/saves.md lua 1 3
put menu/view.lua docs/saves.md lua 2 4
play menu 30
