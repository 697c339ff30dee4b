#!/usr/bin/env bash
# window.sh TANDEM: plays games in a real window, with keys and mouse from the X server.
# shellcheck source=tests/support/window.sh
source "$(dirname "$0")/../support/window.sh"

start() {
    : >"$log"
    "$tandem" run "$(dirname "$0")/probe" >>"$log" 2>&1 &
    game=$!
    await '^started'
    focus '^Probe$'
}

# save TEXT replaces the rules of a game in Lua, as an editor does.
save() {
    echo "local G = td.state { from = 0 } td.start(function() print 'started' end)
        td.system('show', function() if td.input.pressed.confirm then $1 end end)" >"$folder/game/draft"
    mv "$folder/game/draft" "$folder/game/sim.lua"
}

expect_status() {
    local status=0
    wait "$game" || status=$?
    game=
    ((status == $1)) || { echo "the status is $status; expected $1" && exit 1; }
}

# The default camera shows 16 by 9 metres, here at 20 pixels a metre.
start
xdotool mousemove --window "$window" 240 50 key space
await '^pressed at 4.0 2.0 '
await '^released'
xdotool mousedown 1
await '^pressed' 2
xdotool mouseup 1
await '^released' 2
xdotool key q
expect_status 0
await '^closed'

# A failed tick keeps the window open, and can be tried again.
start
xdotool keydown b
await 'error: .*the player broke it'
xdotool key F6
await 'error: .*the player broke it' 2
xdotool keyup b key Escape
expect_status 1

# A game that does not load opens its window, starts once it is fixed, keeps its world, and restarts with F5.
: >"$log"
mkdir "$folder/game"
save 'G.from ='
"$tandem" run "$folder/game" >>"$log" 2>&1 &
game=$!
await 'error: .*/sim.lua:2: '
focus '^game$'
save 'G.from = 7 print "set"'
await '^started'
xdotool key space
await '^set'
save 'print("from " .. G.from)'
await '^reloaded sim.lua in '
xdotool key space
await '^from 7'
xdotool key F5
await '^restarted in '
xdotool key space
await '^from 0'
echo 'td.draw(function() td.quit() end)' >"$folder/game/view.lua"
await '^reloaded view.lua in '
expect_status 0
