#!/usr/bin/env bash
# window.sh TANDEM: plays the probe game in a real window, with keys and mouse from the X server.
set -euo pipefail
unset WAYLAND_DISPLAY
tandem=$1
log=$(mktemp)
game=
trap 'cat "$log"; rm -f "$log"; [[ -z $game ]] || kill "$game"' EXIT

# await PATTERN [COUNT] waits until so many lines of the output match.
await() {
    for _ in {1..1200}; do
        (($(grep -c "$1" "$log") < ${2:-1})) || return 0
        sleep 0.05
    done
    echo "never saw: $1"
    exit 1
}

start() {
    : >"$log"
    "$tandem" run "$(dirname "$0")/probe" >>"$log" 2>&1 &
    game=$!
    await '^started'
    window=$(xdotool search --sync --name '^Probe$')
    xdotool windowfocus --sync "$window"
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
