#!/usr/bin/env bash
# window.sh TANDEM: saves a picture under a game that runs in a real window.
# shellcheck source=tests/support/window.sh
source "$(dirname "$0")/../support/window.sh"
export XDG_CACHE_HOME=$folder/cache
mkdir -p "$folder/paint" "$folder/game/my art"
echo '{"window": {"width": 64, "height": 36}}' | tee "$folder/paint/game.json" >"$folder/game/game.json"
picture="$folder/game/my art/фон.png"

# The pictures are screenshots of one colour, so a screen that one of them fills is the same file again.
for colour in red lime blue; do
    echo "td.background(function() td.clear('$colour') end)" >"$folder/paint/view.lua"
    : >"$folder/paint/sim.lua"
    "$tandem" run "$folder/paint" --headless --ticks 1 --screenshot "$folder/$colour.png" </dev/null
done
cp "$folder/red.png" "$picture"
echo 'td.start(function()
    print "started"
    td.spawn { Transform = {}, Sprite = { image = "my art/фон.png", size = td.vec2(40, 40) } }
end)' >"$folder/game/sim.lua"
# A load may end between the drawing of the sprite and this function, so only the next frame is sure to show it.
echo 'local was_ready
td.draw(function()
    if was_ready then td.quit() end
    was_ready = td.key_down("q") and td.asset_state("my art/фон.png") == "ready"
end)' >"$folder/game/view.lua"
"$tandem" run "$folder/game" --screenshot "$folder/last.png" >>"$log" 2>&1 &
game=$!
await '^started'
focus '^game$'

cp "$folder/lime.png" "$folder/draft"
mv "$folder/draft" "$picture"
await '^reloaded my art/фон.png in '
head -c 40 "$folder/blue.png" >"$picture"
await '^error: my art/фон.png: '
tail -c +41 "$folder/blue.png" >>"$picture"
await '^reloaded my art/фон.png in ' 2
xdotool keydown q
wait "$game"
game=
xdotool keyup q
(($(grep -c '^reloaded' "$log") == 2 && $(grep -c '^started' "$log") == 1))
cmp "$folder/last.png" "$folder/blue.png"
