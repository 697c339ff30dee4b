# shellcheck shell=bash disable=SC2034
# For scripts that drive `tandem`, their first argument, in a real window. `game` is the id of its process.
set -euo pipefail
unset WAYLAND_DISPLAY
tandem=$1
folder=$(mktemp -d)
export XDG_DATA_HOME=$folder/data
log=$folder/log
: >"$log"
game=
trap 'cat "$log"; rm -rf "$folder"; [[ -z $game ]] || kill "$game"' EXIT

# await PATTERN [COUNT] waits until so many lines of the output match.
await() {
    for _ in {1..1200}; do
        (($(grep -c "$1" "$log") < ${2:-1})) || return 0
        sleep 0.05
    done
    echo "never saw: $1"
    exit 1
}

# focus PATTERN waits until a window with such a title is on the screen, gives it the keys, and sets `window`.
focus() {
    window=$(xdotool search --sync --onlyvisible --name "$1")
    xdotool windowfocus --sync "$window"
}
