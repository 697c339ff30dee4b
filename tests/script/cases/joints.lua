-- ticks: 30
-- Joints are made from points in the world, measured, and heard to break.
local Rig = td.singleton("Rig", { lamp = td.entity(), cord = td.entity(), weak = td.entity(), breaks = 0 })

local function fails(text, fn, ...)
    local arguments = table.pack(...)
    local ok, message = pcall(function() fn(unpack(arguments, 1, arguments.n)) end)
    assert(not ok and message:find(text, 1, true) and message:find("sim.lua:%d+"), message)
end

local function near(value, expected)
    assert(math.abs(value - expected) < 0.01, value)
end

local function box(x, y, angle)
    return td.spawn {
        Transform = { position = td.vec2(x, y), angle = angle },
        Collider = td.collider_box(1, 2),
        Velocity = {},
    }
end

td.start(function()
    Rig.lamp = box(3, -4, math.pi / 2)
    local cord = td.joint_at({ kind = "distance", b = Rig.lamp }, td.vec2(3, 0), td.vec2(3, -3.5))
    assert(cord.anchor_a == td.vec2(3, 0) and cord.rest == 3.5)
    near(cord.anchor_b.x, 0.5)
    near(cord.base_angle, math.pi / 2)
    Rig.cord = td.spawn { Joint = cord }
    local again = td.joint_at(td.get(Rig.cord, td.Joint), td.vec2(3, 1), td.vec2(3, -4))
    assert(again.kind == "distance" and again.b == Rig.lamp and again.rest == 3.5)

    local shelf = box(10, 0, 0)
    local slider = { kind = "prismatic", a = Rig.lamp, b = shelf, axis = td.vec2(0, 2) }
    near(td.joint_at(slider, td.vec2(0, 0)).axis.x, 2)
    local weld = td.joint_at({ kind = "weld", b = shelf, break_force = 15 }, td.vec2(10, 0))
    Rig.weak = td.spawn { Joint = weld }

    local origin = td.vec2(0, 0)
    fails("'fields' must be a table", td.joint_at, "weld", origin)
    fails("did you mean 'weld'", td.joint_at, { kind = "wedl", b = shelf }, origin)
    fails("did you mean 'motor_speed'", td.joint_at, { b = shelf, motor_sped = 1 }, origin)
    fails("a key that is no name", td.joint_at, { shelf }, origin)
    fails("'motor' must be true or false, not 1", td.joint_at, { b = shelf, motor = 1 }, origin)
    fails("'point_a' must be a vec2, not nil", td.joint_at, { b = shelf })
    fails("'entity' must be an entity", td.joint_read, "cord")
    assert(td.joint_read(nil) == nil and td.joint_read(shelf) == nil)
end)

td.on(td.JointBroke, function(broke)
    assert(broke.joint == Rig.weak and broke.a == nil and td.has(broke.b, td.Velocity) and broke.force > 15)
    Rig.breaks = Rig.breaks + 1
end)

td.system("measure", { reads = { Rig, td.Joint, td.Transform } }, function()
    if td.tick() < 25 then return end
    local reading = assert(td.joint_read(Rig.cord))
    near(reading.translation, 3.5)
    near(reading.force.y, 20)
    near(reading.point_b.y, -3.5)
    assert(Rig.breaks == 1 and td.joint_read(Rig.weak) == nil and not td.alive(Rig.weak))
end)
