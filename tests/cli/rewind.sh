#!/usr/bin/env bash
# rewind.sh TANDEM: goes back with the real keys in a real window, and from a view in Lua without one.
# shellcheck source=tests/support/window.sh
source "$(dirname "$0")/../support/window.sh"

expect_lines() {
    (($(grep -c "$1" "$log") == $2)) || { echo "expected $2 of: $1" && exit 1; }
}

mkdir "$folder/game"
echo '{"name": "Back", "window": {"width": 320, "height": 120, "frame_cap": 20}}' >"$folder/game/game.json"
cat >"$folder/game/sim.lua" <<'END'
td.system("count", function()
    if td.tick() % 10 == 0 then print("ran " .. td.tick()) end
    if td.tick() == 30 and not td.input.confirm then error("too late") end
end)
END
cat >"$folder/game/view.lua" <<'END'
local seen
td.draw(function()
    local _, _, back, forward = td.rewind_range()
    local line = ("at %d, %d back, %d forward"):format(td.tick(), back, forward)
    if line ~= seen then print(line) end
    seen = line
    if td.tick() >= 40 then td.quit() end
end)
END

"$tandem" run "$folder/game" >"$log" 2>&1 &
game=$!
await 'error: .*too late'
focus '^Back$'
xdotool keydown F7
await '^at 0, 0 back, 29 forward'
ends=$(grep -c '^at 29, 29 back, 0 forward' "$log" || true)
xdotool keydown F8
await '^at 29, 29 back, 0 forward' $((ends + 1))
xdotool keyup F8
await '^at 0, 0 back, 29 forward' 2
expect_lines '^ran 10' 1
xdotool keydown space keyup F7
wait "$game"
game=
xdotool keyup space
expect_lines '^ran 10' 2
expect_lines '^ran 40' 1
expect_lines 'error: ' 1

# The script plays again from where the view has gone back to, so the run ends as a straight one does.
echo '25 press confirm' >"$folder/input"
cat >"$folder/game/view.lua" <<'END'
local turns = 0
td.on_reset(function(why) print(why .. " at " .. td.tick()) end)
td.draw(function()
    if td.tick() ~= 35 then return end
    turns = turns + 1
    if turns == 1 then td.rewind(0.25) end
    if turns == 2 then td.rewind_ticks(1000) end
    if turns == 3 then print(select(2, pcall(td.rewind, "far"))) end
end)
END
play=("$tandem" run "$folder/game" --headless --ticks 45 --input "$folder/input" --hash)
"${play[@]}" --screenshot "$folder/end.png" >"$log" 2>&1
expect_lines '^restore at 20$' 1
expect_lines '^restore at 0$' 1
expect_lines 'td.rewind: .*seconds' 1
expect_lines "^$("${play[@]}" | tail -n 1)$" 1
