-- A pickup on a chain of hills. Body.rate has it, and all that it touches, stepped at 1,000 Hz.
local build, palette, state = require "build", require "palette", require "state"
local vec2, Sandbox, layers = td.vec2, state.Sandbox, state.layers

local LENGTH, TOP_SPIN, TORQUE, AIR_TORQUE = 600, 55, 75, 300
local STOPS = { 30, 130, 250, 380, 500 } -- level places, with something to run into
local JUMPS = { 75, 190, 320, 440, 550 }

local Wheel = td.component("Wheel")

--- Hills that grow with the distance.
local function height(x)
    local y, level = td.fractal_noise1(1, x / 34, 3, 0.35) * (4 + x / 90), td.clamp((x - 8) / 25, 0, 1)
    for _, stop in ipairs(STOPS) do
        level = math.min(level, td.clamp((math.abs(x - stop) - 9) / 22, 0, 1))
    end
    y = y * level * level * (3 - 2 * level)
    for _, jump in ipairs(JUMPS) do
        local ramp = x <= jump and 1 - (jump - x) / 10 or 1 - (x - jump) / 5
        y = y + 2 * math.max(0, ramp) ^ 2
    end
    return y
end

local function pickup(at)
    local material = { layer = layers.of "player", density = 20 }
    local chassis = build.body(at, td.collider("polygon", material), palette.coral, {
        Outline = td.outline { { -1.9, -0.25 }, { 1.8, -0.25 }, { 1.95, 0 }, { 1.85, 0.3 }, { 1.05, 0.4 },
            { 0.65, 0.95 }, { -0.2, 0.95 }, { -0.3, 0.1 }, { -1.75, 0.1 }, { -1.75, 0.55 }, { -1.9, 0.55 } },
        Body = { rate = 1000, angular_damping = 0.3 }, Force = {}, ReportHits = { min_speed = 3 } })
    -- A child's collider is part of the body. This one lowers the centre of mass.
    local ballast = td.collider_box(1.3, 0.16, { layer = material.layer, density = 90 })
    td.set_parent(build.solid(vec2(0, -0.28), ballast, { Paint = { colour = palette.steel } }), chassis)
    td.set_parent(td.spawn { Transform = { position = vec2(0.28, 0.62) },
        Shape = { kind = "box", size = vec2(0.7, 0.4), corner = 0.1, colour = palette.night } }, chassis)
    for sign = -1, 1, 2 do
        local hub = at + vec2(1.25 * sign, -0.6)
        local wheel = build.body(hub, td.collider_circle(0.48, { layer = material.layer, density = 10,
            friction = 2.2 }), palette.steel, { Wheel = {} })
        td.set_parent(td.spawn { td.Transform, Shape = { radius = 0.19, colour = palette.chalk } }, wheel)
        td.add(wheel, td.Joint, td.joint_at({ kind = "wheel", a = chassis, b = wheel, motor = true,
            spring = true, hertz = 4.5, damping_ratio = 0.7, limit = true, lower = -0.2, upper = 0.3 }, hub))
    end
    for i = 0, 1 do build.crate(at + vec2(-1.35 + 0.62 * i, 0.42), 0.55, palette.straw) end
    return chassis
end

-- A motor that is told to stand still is a brake, and with little force, the drag of a rolling wheel.
td.system("drive", { each = { td.with(Wheel), td.write(td.Joint) } }, function(e, joint)
    local pedal = td.sign(td.input.move.x)
    joint.motor_speed = td.input.jump and 0 or -pedal * TOP_SPIN
    joint.motor_force = td.input.jump and 3 * TORQUE or pedal ~= 0 and TORQUE or 4
end)

td.system("lean", { when = state.during "car" }, function()
    local force = td.get(Sandbox.subject, td.Force)
    if force then force.torque = AIR_TORQUE * td.sign(td.input.move.y) end
end)

local function seesaw(x)
    local plank = build.body(vec2(), td.collider_box(11, 0.2, { density = 8 }), palette.wood,
        { Transform = { position = vec2(x, 1), angle = 0.16 } })
    td.add(plank, td.Joint, build.hinge(nil, plank, vec2(x, 1)))
    build.solid(vec2(x, 0), td.collider "polygon",
        { Outline = td.outline { { -0.6, 0 }, { 0.6, 0 }, { 0, 0.85 } } })
end

local function wall(x, columns)
    for i = 0, 5 * columns - 1 do
        local row = math.floor(i / columns)
        build.crate(vec2(x + i % columns * 0.62, 0.3 + 0.6 * row), 0.6, palette.ramp(row / 4))
    end
end

local scene = { title = "Car", about = "← → drive, ↑ ↓ lean, Space brakes", follows = true,
    length = LENGTH, height = height }

function scene.build()
    local points = {}
    for x = -40, LENGTH + 40 do points[#points + 1] = vec2(x, height(x)) end
    -- A chain is solid from its left, so ground runs from left to right.
    build.solid(vec2(), td.collider("chain", { friction = 0.9 }), { Outline = { points = points } })
    build.fence(vec2(-14, -40), vec2(LENGTH + 14, 200))
    for i, x in ipairs(STOPS) do
        if i % 2 == 0 then seesaw(x) else wall(x, i + 1) end
    end
    Sandbox.subject = pickup(vec2(0, 1.15))
    build.frame(vec2(0, 2), vec2(30, 14))
end

return scene
