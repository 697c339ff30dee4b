-- How Ascent looks, and the key that turns time back.
local game, scenery, shaft = require "sim", require "scenery", require "shaft"
local Climb, Record = game.Climb, game.Record
local FLAMES = { { 0, "#ffb347" }, { 15, "#5fd0ff" }, { 30, "#c58cff" }, { 45, "#7dff9a" } } -- by gems
local BURSTS = { gem = "#5ff5d8", beacon = "#7dff9a", wreck = "#ffb347" }
local sparks, shake, eye, saved = {}, 0, nil, 0
local sand -- what is left while time goes back

local function spark(at, velocity, colour, life)
    sparks[#sparks + 1] = { at = at, velocity = velocity, colour = colour, life = life, left = life }
end

td.on(game.Burst, function(burst)
    local size = burst.of == "gem" and 1 or 3
    for _ = 1, 14 * size do
        local direction = td.vec2_from_angle(math.random() * 2 * math.pi)
        spark(burst.at, direction * (1 + math.random() * 3 * size), BURSTS[burst.of], 0.3 + 0.25 * size)
    end
    if burst.of == "wreck" and td.setting("shake", true) then shake = 0.5 end
end)

td.on_reset(function(why)
    sparks = {}
    if why ~= "restore" then eye = nil end
end)

local function turn_time(dt)
    local could = Climb.phase == "flying" or Climb.phase == "wrecked"
    if td.key_pressed("r") and could then sand = sand or Climb.sand end
    if sand and sand > 0 and could and td.key_down("r") then
        local lying = Climb.phase == "wrecked" and (td.tick() - Climb.ended + 1) / td.tick_rate() or 0
        sand = sand - dt
        td.rewind(lying + dt) -- the time spent as a wreck is free
    elseif sand then
        td.send_command(game.Rewound, { sand = sand })
        sand = nil
    end
end

local function draw_ship(at, angle)
    local function point(x, y) return at + td.vec2(x, y):rotate(angle) end
    local flame
    for _, unlock in ipairs(FLAMES) do flame = Record.gems >= unlock[1] and unlock[2] or flame end
    if td.get(Climb.ship, game.Ship).burning then
        td.glow(point(0, -0.6), 2.6, td.colour(flame, 0.3))
        td.line(point(0, -0.4), point(0, -0.8 - math.random() * 0.35), 0.24, flame)
        td.line(point(0, -0.4), point(0, -0.65), 0.12, "white")
        spark(point(0, -0.8), td.vec2(math.random() * 2 - 1, -4):rotate(angle), flame, 0.5)
    end
    for side = -1, 1, 2 do td.line(point(0.14 * side, -0.05), point(0.32 * side, -0.4), 0.15, "#ff5d6c") end
    td.line(point(0, -0.2), point(0, 0.22), 0.42, "#eef2ff")
    td.circle(point(0, 0.16), 0.12, "#2a6fd6")
end

td.background(function(dt)
    turn_time(dt)
    local ship = td.pose(Climb.ship)
    local goal = td.vec2(ship.x * 0.6, math.min(ship.y + 1, shaft.TOP + 3))
    eye, shake = td.lerp(goal, eye or goal, 0.002 ^ dt), shake * 0.003 ^ dt
    td.set_camera(eye + td.vec2_from_angle(math.random() * 7) * shake, td.vec2(28, 17))
    scenery.behind(eye, td.clock_time())
    scenery.beacons(Climb.seed, Climb.beacon)
end)

td.draw(function(dt)
    if Climb.phase ~= "wrecked" then draw_ship(td.pose(Climb.ship)) end
    scenery.lava(eye, Climb.lava, td.clock_time())
    scenery.rock(Climb.seed, eye, Climb.lava)
    td.set_blend("add")
    for i = #sparks, 1, -1 do
        local it = sparks[i]
        it.at, it.velocity, it.left = it.at + it.velocity * dt, it.velocity * 0.1 ^ dt, it.left - dt
        if it.left > 0 then
            td.circle(it.at, 0.13 * it.left / it.life, it.colour)
        else
            table.remove(sparks, i)
        end
    end
end)

local function say(text, y, size, colour)
    local screen = td.screen_size()
    td.text(text, screen.x / 2, screen.y * y, { align = "centre", size = size, colour = colour, bold = true })
end

local function draw_menu()
    local continue = Climb.can_continue and "Enter: last beacon      " or ""
    if Climb.phase == "ready" and Climb.beacon == 0 then
        say("ASCENT", 0.16, 110, "white")
        say("Space: thrust      ← →: tilt      hold R: turn time back", 0.35, 26, "#ffd9b0")
        say(continue .. "S: shake " .. (td.setting("shake", true) and "on" or "off"), 0.41, 22, "#b99ab8")
    elseif Climb.phase == "ready" then
        say("Space: fly on", 0.25, 32, "#ffd9b0")
    elseif Climb.phase == "wrecked" then
        say(Climb.sand > 0 and "Hold R to take that back" or "Out of time", 0.22, 52, "white")
        say(continue .. "N: new volcano", 0.32, 26, "#ffd9b0")
    elseif Climb.phase == "free" then
        say("FREE", 0.16, 110, "white")
        local times = ("%.1f s (best %.1f)"):format(Climb.seconds, Record.seconds)
        say(times .. "      N: new volcano", 0.35, 26, "#ffd9b0")
    end
end

td.draw(function(dt)
    if td.key_pressed("s") then td.set_setting("shake", not td.setting("shake", true)) end
    if td.key_pressed("escape") then td.quit() end
    for _, outcome in ipairs(td.save_outcomes()) do
        if outcome.what == "save" then saved = outcome.failure and -4 or 2 end
    end
    saved = td.sign(saved) * math.max(0, math.abs(saved) - dt)
    local screen, height = td.screen_size(), td.clamp(math.floor(td.pose(Climb.ship).y), 0, shaft.TOP)
    td.set_space("screen")
    if sand then td.box(screen / 2, screen, "#5f8cff28") end
    td.text(height .. " m", 28, 20, { size = 48, bold = true })
    td.text("best " .. Record.height .. " m", 30, 70, { size = 22, colour = "#b99ab8" })
    local gems = Climb.gems .. (Climb.gems == 1 and " gem" or " gems")
    td.text(gems, screen.x - 28, 24, { size = 30, align = "right", colour = "#5ff5d8" })
    td.line(td.vec2(screen.x - 190, 72), td.vec2(screen.x - 34, 72), 10, "#ffffff20")
    local share = math.max(0, sand or Climb.sand) / game.MOST_SAND
    td.line(td.vec2(screen.x - 34 - 156 * share, 72), td.vec2(screen.x - 34, 72), 10, "#8fa8ff")
    if saved ~= 0 then say(saved > 0 and "Saved" or "Could not save", 0.9, 28, "#7dff9a") end
    draw_menu()
end)
