local game, shaft = require "sim", require "shaft"
local Climb, Record = game.Climb, game.Record

local function place()
    return td.get(Climb.ship, td.Transform).position
end

local function fly_through(t, y)
    td.add(Climb.ship, td.Transform, { position = shaft.point(Climb.seed, y, 0.5) })
    Climb.phase = "flying"
    t.step()
end

-- Steers for the middle of the shaft, a little way ahead.
local function pilot(t)
    local at, velocity = place(), td.get(Climb.ship, game.Ship).velocity
    local off = shaft.point(Climb.seed, at.y + 1, 0.5).x - at.x
    t.hold("tilt", td.clamp(off - velocity.x * 0.45, -1, 1))
    if velocity.y < 5 then t.hold("thrust") else t.release("thrust") end
end

td.test("a ship that stops thrusting falls into the lava", function(t)
    t.press("thrust")
    t.step_until(function() return Climb.phase == "wrecked" end, 5)
    t.near(place().y, Climb.lava + 0.3, 0.2)
end)

td.test("without its embers the shaft can be flown to the top", function(t)
    for ember in td.query(game.Ember) do td.despawn(ember) end
    t.step_until(function()
        pilot(t)
        return Climb.phase == "free" or Climb.phase == "wrecked"
    end, 120)
    t.equal(Climb.phase, "free")
    t.equal(Record.height, shaft.TOP)
end)

td.test("a new game can continue at the last beacon, and keeps the record", function(t)
    local seed = Climb.seed
    fly_through(t, 51)
    fly_through(t, 72)
    Climb.phase = "wrecked"
    t.press("new_game")
    t.step(3)
    t.equal({ Climb.beacon, Climb.seed == seed, Climb.can_continue }, { 0, false, true })
    t.press("continue")
    t.step(2)
    t.equal({ Climb.phase, Climb.seed, place().y, Record.height }, { "ready", seed, 50, 71 })
end)

td.test("rewinding costs what the view says", function(t)
    t.command(game.Rewound, { sand = 2 })
    t.step()
    t.equal(Climb.sand, 2)
end)
