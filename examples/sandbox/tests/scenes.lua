local state, scenes, media = require "sim", require "scenes", require "media"
local vec2, Sandbox = td.vec2, state.Sandbox

local function open(t, scene, scale)
    t.command(state.Choose, { scene = scene, scale = scale })
    t.step()
end

local function place(e)
    return td.get(e, td.Transform).position
end

local function bursts(t, kind)
    local count = 0
    for _, burst in ipairs(t.events(state.Burst)) do count = count + (burst.kind == kind and 1 or 0) end
    return count
end

td.test("a scene replaces the last, and has the benchmark's numbers", function(t)
    for _, case in ipairs { { "gas", 0.1, 200, 0 }, { "large_pyramid", 0.1, 55, 0 },
        { "tumbler", 0.2, 82, 1 }, { "many_pyramids", 0.1, 220, 0 }, { "smash", 0.1, 97, 0 },
        { "joint_grid", 0.1, 99, 180 } } do
        open(t, case[1], case[2])
        t.equal({ td.query_count(td.Velocity), td.query_count(td.Joint) }, { case[3], case[4] }, case[1])
    end
end)

td.test("the pointer lifts a box, and lets it fall", function(t)
    open(t, "large_pyramid", 0.05)
    t.point(vec2(0, 4.5))
    t.hold("grab")
    t.step()
    local box = td.get(Sandbox.hand, td.Joint).b
    t.point(vec2(4, 7))
    t.step(50)
    t.near(place(box), vec2(4, 7), 0.1)
    t.release("grab")
    t.step(80)
    assert(not Sandbox.hand and place(box).y < 0.75)
end)

td.test("the hand lets go of a body that ends", function(t)
    t.point(vec2(8.5, 2.5))
    t.hold("grab")
    t.step()
    td.despawn(td.get(Sandbox.hand, td.Joint).b)
    t.step()
    t.equal(Sandbox.hand, nil)
end)

td.test("a shot is stopped by the top of a pyramid, and a blast scatters the rest", function(t)
    open(t, "large_pyramid", 0.05)
    t.point(vec2(0, 4.5))
    t.press("shoot")
    t.step_until(function() return bursts(t, "hit") > 0 end, 1)
    t.point(vec2(0, 1))
    t.press("blast")
    t.step()
    assert(td.get(td.nearest(vec2(1, 0.5), 1, td.Velocity), td.Velocity).linear.x > 0.5)
end)

td.test("the hero jumps up through a platform, and drops down again", function(t)
    td.get(Sandbox.subject, td.Transform).position = vec2(10.5, 2.75)
    t.step(5)
    t.hold("jump")
    t.step(60)
    t.near(place(Sandbox.subject).y, 5.7, 0.03)
    t.press("move", vec2(0, -1))
    t.step(45)
    t.near(place(Sandbox.subject).y, 2.7, 0.03)
end)

td.test("only the hero takes a coin", function(t)
    td.spawn { Transform = { position = vec2(19.5, 5.5) }, td.Velocity, td.Collider }
    t.step(2)
    t.equal(Sandbox.count, 0)
    td.get(Sandbox.subject, td.Transform).position = vec2(3.5, 8.75)
    t.step(2)
    t.equal({ Sandbox.count, bursts(t, "coin") }, { 1, 1 })
end)

td.test("the bridge bears its crates but not the boulders, and the planks float", function(t)
    open(t, "bridge")
    local pins = td.query_count(scenes.bridge.Pin)
    t.step_seconds(2)
    t.equal(td.query_count(scenes.bridge.Pin), pins)
    Sandbox.count = 5
    t.step_until(function()
        if td.tick() % 40 == 0 then t.press("jump") end
        return bursts(t, "snap") > 0
    end, 5)
    assert(td.query_count(scenes.bridge.Pin) < pins)
    t.step_until(function() return td.query_count(media.Inside) > 3 end, 3)
end)

td.test("a ragdoll stays in one piece on the stairs", function(t)
    open(t, "ragdolls")
    t.step_seconds(2)
    t.equal(td.query_count(td.Joint), 60)
    for e in td.query(td.with(td.Joint)) do
        local reading = assert(td.joint_read(e))
        t.near(reading.point_a, reading.point_b, 0.2)
    end
end)

td.test("the car drives, and brakes", function(t)
    open(t, "car")
    local function speed() return td.get(Sandbox.subject, td.Velocity).linear.x end
    t.hold("move", vec2(1, 0))
    t.step_seconds(1.5)
    assert(speed() > 5, speed())
    t.hold("jump")
    t.step_until(function() return speed() < 0.1 end, 1.5)
    t.near(td.get(Sandbox.subject, td.Transform).angle, 0, 0.3)
end)
