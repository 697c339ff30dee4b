#!/usr/bin/env bash
# window.sh TANDEM: works the console in a real window, with keys from the X server.
# shellcheck source=tests/support/window.sh
source "$(dirname "$0")/../support/window.sh"

enter() {
    xdotool type --delay 1 -- "$1"
    xdotool key Return
}

cp -r "$(dirname "$0")/game" "$folder/game"
: >"$log"
XDG_CACHE_HOME=$folder XDG_DATA_HOME=$folder "$tandem" run "$folder/game" --threads 2 >>"$log" 2>&1 &
game=$!
await '^started'
focus '^Counter$'

# Opening releases what is held, and the game runs on without the spaces that are typed.
xdotool keydown space
await '^pressed'
xdotool key grave
await '^released'
xdotool keyup space key ctrl+u
enter 'help'
xdotool key Page_Up click 5
xdotool type --delay 1 'set Game.g'
xdotool key Tab
enter ' 20'
xdotool type --delay 1 'lua print(Game.gold ~= 0 and "gold " .. Game.gold)X'
xdotool key BackSpace Return
await '^gold 20$'

# The line before last comes back, and can be changed in its middle.
xdotool key Up Up ctrl+Left 1 Return Up Up Return
await '^gold 120$'

# A variable outlasts a reload, and the game's modules are the new ones.
enter 'lua kept = 21 print "kept"'
await '^kept'
sed -i 's/2 \* number/3 * number/' "$folder/game/sim.lua"
await '^reloaded sim.lua'
enter 'lua print(sim.double(kept))'
await '^63$'
[[ $(grep -c '^pressed' "$log") == 1 ]]

xdotool key grave space
await '^pressed' 2
await '^released' 2
xdotool keydown space
await '^pressed' 3
xdotool key grave
await '^released' 3
xdotool keyup space

# What is typed in the frame of the opening key counts. The game is stopped, so that it is one frame.
xdotool key grave space
await '^pressed' 4
kill -STOP "$game"
xdotool key grave q u i t Return
kill -CONT "$game"
wait "$game"
game=
grep -qx 'set Game.gold 120' "$folder"/tandem/console/*.txt
