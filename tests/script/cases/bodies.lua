-- ticks: 45
-- The calls on one body, against the formulas for a box.
local G = td.state { box = td.entity(), resting = td.entity() }
local Weighed = td.component("Weighed", { mass = 0 })

local function near(a, b) return math.abs(a - b) < 1e-4 end

td.start(function()
    td.PhysicsSettings.gravity = td.vec2()
    G.box = td.spawn { td.Transform, td.Velocity, Weighed,
        Collider = td.collider_box(2, 4, { density = 3, offset = td.vec2(1, 0) }) }
    G.resting = td.spawn { Transform = { position = td.vec2(50, 0) }, td.Velocity, td.Collider }
    local mass = td.body_mass(G.box)
    assert(near(mass.mass, 24) and near(mass.inertia, 24 * (4 + 16) / 12) and mass.centre == td.vec2(1, 0))

    local velocity = td.get(G.box, td.Velocity)
    assert(td.body_push(G.box, td.vec2(0, 48), td.vec2(2, 0)))
    assert(near(velocity.linear.y, 2) and near(velocity.angular, 48 / 40))

    local gone, plain = td.spawn(), td.spawn()
    td.despawn(gone)
    assert(not td.body_push(gone, td.vec2(), td.vec2()) and not td.body_wake(gone)
        and not td.body_asleep(nil))
    local ok, message = pcall(function() td.body_mass(plain) end)
    assert(not ok and message:find("sim.lua:%d+: td.body_mass: entity #%d+.%d+ is no body"), message)
    ok, message = pcall(function() td.body_push(G.box, 3) end)
    assert(not ok and message:find("'impulse' must be a vec2, not 3", 1, true), message)
end)

td.system("weigh", { each = { td.write(Weighed) }, reads = { td.Collider } }, function(e, weighed)
    weighed.mass = td.body_mass(e).mass
    assert(near(weighed.mass, 24) and not td.body_asleep(e))
end)

td.system("wake", function()
    if td.tick() == 10 or td.tick() == 42 then assert(not td.body_asleep(G.resting)) end
    if td.tick() == 40 then assert(td.body_asleep(G.resting) and td.body_wake(G.resting)) end
end)
