local S = require "state"
local Quest = S.Quest

local function place(e) return td.get(e or Quest.hero, td.Transform).position end
local function find(name) return td.scene_find(td.get(Quest.hero, td.SceneMember).scene, name) end
local function wounds() return td.get(Quest.hero, S.Fighter).wounds end

-- Puts the hero on an island, so many tiles from its top left corner, and gives the island's scene.
local function visit(t, name, x, y)
    local corners = { crown = { 0, 0 }, ruins = { 64, 0 }, home = { 0, 24 }, woods = { 32, 24 } }
    td.get(Quest.hero, td.Transform).position = td.vec2(corners[name][1] + x, -corners[name][2] - y)
    t.step(2)
    return find(name)
end

local function walk(t, x, y, seconds)
    t.hold("move", td.vec2(x, y))
    t.step_seconds(seconds)
    t.release("move")
end

local function swing(t)
    t.press("swing")
    t.step_seconds(0.4)
end

local function banish_creatures()
    for creature in td.query(S.Creature) do td.despawn(creature) end
end

td.test("a bush is solid until it is cut", function(t)
    visit(t, "home", 24, 12.9)
    banish_creatures()
    walk(t, 1, 0, 0.5)
    t.near(place().x, 25 - 0.35, 0.05)
    swing(t)
    walk(t, 1, 0, 1)
    assert(place().x > 28, "the hero should be on the bridge")
    walk(t, 0, -1, 0.5)
    assert(place().y > -38, "its rail should keep the hero out of the sea")
end)

td.test("coins, beacons and gates stay as they were left when their island streams out and back", function(t)
    local ruins = visit(t, "ruins", 8.5, 5.5)
    banish_creatures()
    swing(t)
    visit(t, "ruins", 21, 6)
    swing(t)
    visit(t, "ruins", 17.5, 5.6)
    t.equal({ Quest.lit, td.nearest(place(), 1, S.Pickup) }, { 1 })

    visit(t, "home", 14, 12)
    t.step_until(function() return not td.alive(ruins) end, 2)
    local coins = Quest.coins
    ruins = visit(t, "ruins", 17.5, 5.6)
    t.equal(Quest.coins, coins)
    assert(td.nearest(place(), 8, S.Pickup), "the other coins should be back")
    t.equal(td.get(td.scene_find(ruins, "beacon"), S.Beacon).lit, true)
    t.equal(td.has(td.scene_find(ruins, "gate"), td.Collider), false)
end)

td.test("a gate is shut until its switch is struck", function(t)
    visit(t, "ruins", 21, 13)
    banish_creatures()
    walk(t, 0, 1, 0.7)
    assert(place().y < -12, "the gate should stop the hero")
    visit(t, "ruins", 8.5, 7.5)
    swing(t)
    visit(t, "ruins", 21, 13)
    walk(t, 0, 1, 0.7)
    assert(place().y > -11, "the hero should be inside")
end)

td.test("a beacon does not catch while a creature is near", function(t)
    visit(t, "home", 19, 7.3)
    banish_creatures()
    local beside = place() + td.vec2(3.5, 0)
    local slime = td.spawn("assets/prefabs/slime.prefab.json", { Transform = { position = beside } })
    swing(t)
    t.equal(Quest.lit, 0)
    td.despawn(slime)
    swing(t)
    t.equal(Quest.lit, 1)
end)

td.test("a hero who does not fight falls, and can begin again", function(t)
    visit(t, "crown", 14, 10)
    t.step_until(function() return Quest.phase == "lost" end, 15)
    t.press("again")
    t.step(3)
    t.equal({ Quest.phase, wounds(), place() }, { "playing", 0, td.vec2(14, -36) })
end)

-- In tiles from the top left corner of the world. A name is a thing to strike there.
local ROUTE = {
    { 19, 36 }, "home/beacon", { 19, 37 },
    { 42, 37 }, { 51, 39 }, { 54, 34 }, "woods/beacon", { 54, 34 }, { 52, 39 },
    { 71, 39 }, { 79, 41 }, "sands/beacon", { 86.5, 39 }, { 86.5, 32.5 }, { 80, 31.5 },
    { 80, 15 }, { 74, 14 }, "ruins/switch", { 74, 14 }, { 85, 14.5 }, "ruins/beacon", { 85, 14.5 },
    { 70, 14 }, { 54, 14 }, { 49, 13 }, "grove/beacon", { 49, 13 }, { 41, 12 },
    { 24, 12 }, { 23, 16.3 }, "crown/switch", { 14, 16 }, { 14, 12 }, "crown/beacon",
}

-- Turns on any creature that is close, and swings at whatever is in the way.
local function head_for(t, goal, wariness)
    local foe = td.nearest(place(), wariness, S.Creature)
    local way = (foe and place(foe) or goal) - place()
    local is_in_reach = foe and way:length() < 2
    t.hold("move", way:normalized() * (is_in_reach and 0.2 or 1))
    if is_in_reach or td.get(Quest.hero, td.Velocity).linear:length() < 1 then t.press("swing") end
    if Quest.phase == "lost" then error("the hero has fallen at " .. tostring(place())) end
end

td.test("a player who follows the roads and fights wins", function(t)
    for _, stop in ipairs(ROUTE) do
        local thing = type(stop) == "string" and find(stop)
        local goal = thing and place(thing) or td.vec2(stop[1], -stop[2])
        t.step_until(function()
            head_for(t, goal, thing and 4 or 2)
            if not thing then return place():distance(goal) < 0.5 end
            local tag = td.get(thing, td.Animation).tag
            return tag == "lit" or tag == "on"
        end, 30)
    end
    t.equal({ Quest.phase, Quest.lit }, { "won", 6 })
end)
