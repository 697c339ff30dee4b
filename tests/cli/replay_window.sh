#!/usr/bin/env bash
# replay_window.sh TANDEM: steers a replay in a real window, with keys and mouse from the X server.
# shellcheck source=tests/support/window.sh
source "$(dirname "$0")/../support/window.sh"

# shows TICK waits until that is the last tick that the view has told of.
shows() {
    for _ in {1..1200}; do
        [[ $(grep '^shows' "$log" | tail -n 1) != shows\ $1 ]] || return 0
        sleep 0.05
    done
    echo "never saw tick $1"
    exit 1
}

mkdir "$folder/game"
echo '{"name": "Counter", "window": {"width": 328, "height": 180}}' >"$folder/game/game.json"
echo 'local G = td.state { n = 0 } td.system("count", function() G.n = G.n + 1 print("ran " .. G.n) end) return G' \
    >"$folder/game/sim.lua"
echo 'local G, shown = require "sim"
    td.on_reset(function(why) print("reset " .. why) end)
    td.draw(function() if G.n ~= shown then shown = G.n print("shows " .. shown) end end)' >"$folder/game/view.lua"
"$tandem" run "$folder/game" --headless --ticks 1200 --record "$folder/run.tdr" --hash >"$log"
hash=$(tail -n 1 "$log")

# It stays open at the end.
: >"$log"
"$tandem" replay "$folder/run.tdr" --from 1198 --hash >>"$log" 2>&1 &
game=$!
shows 1200
focus '^Counter'
xdotool key comma
shows 1199
xdotool key Left
shows 899
xdotool key period
shows 900

# The track runs from 14 to 314, at 4 ticks a pixel.
xdotool mousemove --window "$window" 114 135 mousedown 1
shows 400
xdotool mousemove --window "$window" 64 60
shows 200
xdotool mouseup 1 key Home
shows 0
[[ $(grep '^ran' "$log" | tr '\n' ' ') == 'ran 1199 ran 1200 ran 900 ' ]]
grep -q '^reset restore' "$log"

xdotool key Up Up Up Up Up Up space
shows 1200
xdotool key Escape
wait "$game"
game=
grep -qx "$hash" "$log"
: >"$log"
