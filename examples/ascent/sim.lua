-- The rules of Ascent: fly out of a volcano ahead of the lava.
local shaft = require "shaft"
local GRAVITY, THRUST, DRAG, RADIUS = 9, 20, 1.1, 0.3
local MOST_SAND, SAND_A_GEM, HEAD_START, SLOT = 6, 0.5, 6, "beacon"

local Phase = td.enum("Phase", { "ready", "flying", "wrecked", "free" })
local Climb = td.singleton("Climb", {
    phase = Phase, seed = 0, ship = td.entity(), lava = -HEAD_START, beacon = 0, gems = 0, seconds = 0,
    sand = MOST_SAND, -- seconds that may still be rewound
    ended = 0, -- the tick of the wreck
    can_continue = false,
})
local Record = td.singleton("Record", { height = 0, gems = 0, seconds = 0 }, { persistent = true })
local Ship = td.component("Ship", { velocity = td.vec2(), burning = false })
local Gem = td.component("Gem")
local Ember = td.component("Ember", { pace = 1, offset = 0 })
local Rewound = td.command("Rewound", { sand = 0 })
local Burst = td.event("Burst", { at = td.vec2(), of = td.enum("Cause", { "gem", "beacon", "wreck" }) })

td.start(function()
    Climb.seed = math.random(1000000)
    Climb.ship = td.spawn { Ship = {}, Transform = { position = shaft.point(Climb.seed, 0, 0.5) } }
    for y = 7, shaft.TOP, 6 do
        local position = shaft.point(Climb.seed, y, td.random_range(0.2, 0.8))
        td.spawn { Gem = {}, Transform = { position = position, angle = math.pi / 4 },
            Shape = { kind = "box", size = td.vec2(0.4, 0.4), colour = "#5ff5d8", glow = 0.6 } }
    end
    for y = 28, shaft.TOP, 10 do
        if y % shaft.BEACONS_APART < 45 then
            td.spawn { Ember = { pace = td.random_range(0.7, 1.5), offset = td.random_range(0, 7) },
                Transform = { position = shaft.point(Climb.seed, y, 0.5) },
                Shape = { radius = 0.35, colour = "#ff7a3c", glow = 0.9 } }
        end
    end
    td.list_saves()
end)

td.system("drift", { each = { Ember, td.write(td.Transform) }, reads = { Climb } }, function(e, ember, at)
    local across = 0.5 + 0.42 * math.sin(td.clock_time() * ember.pace + ember.offset)
    at.position = shaft.point(Climb.seed, at.position.y, across)
end)

td.system("menu", function()
    if Climb.phase == "ready" and td.input.pressed.thrust then
        Climb.phase = "flying"
    elseif Climb.phase ~= "flying" and td.input.pressed.continue and Climb.can_continue then
        td.load(SLOT)
    elseif Climb.phase ~= "flying" and td.input.pressed.new_game then
        td.restart()
    end
end)

td.system("fly", { each = { td.write(Ship), td.write(td.Transform) }, reads = { Climb } },
function(e, ship, at)
    ship.burning = Climb.phase == "free" or Climb.phase == "flying" and td.input.thrust
    if Climb.phase == "ready" or Climb.phase == "wrecked" then return end
    at.angle = td.lerp(at.angle, Climb.phase == "flying" and -0.8 * td.input.tilt or 0, 9 * td.dt)
    local push = td.vec2(0, ship.burning and THRUST or 0):rotate(at.angle)
    ship.velocity = ship.velocity + (push - td.vec2(0, GRAVITY) - ship.velocity * DRAG) * td.dt
    at.position = at.position + ship.velocity * td.dt
end)

---@param at td.Vec2
local function gather(at)
    for gem in td.near(at, 0.9, Gem) do
        td.emit(Burst, { at = td.get(gem, td.Transform).position, of = "gem" })
        td.despawn(gem)
        Climb.gems, Climb.sand = Climb.gems + 1, math.min(MOST_SAND, Climb.sand + SAND_A_GEM)
    end
    Record.height = math.max(Record.height, math.min(math.floor(at.y), shaft.TOP))
    Record.gems = math.max(Record.gems, Climb.gems)
end

td.system("climb", function()
    if Climb.phase ~= "flying" then return end
    local at = td.get(Climb.ship, td.Transform).position
    local left, right = shaft.walls(Climb.seed, at.y)
    Climb.seconds = Climb.seconds + td.dt
    Climb.lava = math.max(Climb.lava + (1.5 + at.y / 150) * td.dt, at.y - 1.3 * HEAD_START)
    gather(at)
    if at.y >= shaft.TOP then
        Climb.phase, Climb.can_continue = "free", false
        Record.seconds = Record.seconds == 0 and Climb.seconds or math.min(Record.seconds, Climb.seconds)
        td.delete_save(SLOT)
    elseif at.x < left + RADIUS or at.x > right - RADIUS or at.y < Climb.lava + RADIUS
        or td.nearest(at, 0.3 + RADIUS, Ember) then
        Climb.phase, Climb.ended = "wrecked", td.tick()
        td.emit(Burst, { at = at, of = "wreck" })
    elseif at.y >= Climb.beacon + shaft.BEACONS_APART then
        Climb.beacon, Climb.can_continue = Climb.beacon + shaft.BEACONS_APART, true
        td.emit(Burst, { at = at, of = "beacon" })
        td.save(SLOT, Climb.beacon .. " m")
    end
end)

td.on(td.SavesListed, function(listed) Climb.can_continue = #listed.slots > 0 end)

-- The save was made in mid-flight, perhaps a moment before a wall, so the ship starts again at rest.
td.on(td.Loaded, function(answer)
    if answer.failure ~= "" then
        Climb.can_continue = false
        return
    end
    Climb.phase, Climb.lava, Climb.sand = "ready", Climb.beacon - HEAD_START, MOST_SAND
    td.add(Climb.ship, Ship)
    td.add(Climb.ship, td.Transform, { position = shaft.point(Climb.seed, Climb.beacon, 0.5) })
    td.teleport(Climb.ship)
end)

-- Rules cannot tell that time went back, so the view tells them what it cost.
td.on(Rewound, function(rewound) Climb.sand = td.clamp(rewound.sand, 0, MOST_SAND) end)

return { Climb = Climb, Record = Record, Ship = Ship, Gem = Gem, Ember = Ember, Rewound = Rewound,
    Burst = Burst, MOST_SAND = MOST_SAND }
