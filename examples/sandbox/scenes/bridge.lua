-- A bridge of planks on hinges that break, over water.
local build, media, palette, state = require "build", require "media", require "palette", require "state"
local vec2, Sandbox = td.vec2, state.Sandbox

local PLANKS, HALF_SPAN, SAG, STRENGTH = 24, 11, 1.2, 17000

local Pin = td.component("Pin")

local function deck(i)
    local across = 2 * i / PLANKS - 1
    return vec2(across * HALF_SPAN, SAG * (across * across - 1))
end

td.system("snap", { on = td.JointBroke, each = { td.with(Pin) }, alone = true }, function(e, broke)
    td.emit(state.Burst, { kind = "snap", at = td.get(broke.b, td.Transform).position, who = broke.b })
    td.despawn(e)
end)

td.system("drop_boulder", { when = state.during "bridge" }, function()
    if not td.input.pressed.jump then return end
    Sandbox.count = Sandbox.count + 1
    build.body(vec2(td.random_range(-5, 5), 11),
        td.collider_circle(math.min(0.3 + 0.3 * Sandbox.count, 2), { density = 6 }), palette.violet,
        { ReportHits = { min_speed = 3 } })
end)

local scene = { title = "Bridge", about = "Space drops ever larger boulders", Pin = Pin }

function scene.build()
    for sign = -1, 1, 2 do
        local cliff = {}
        for i, point in ipairs { { 11, 0 }, { 11.2, -1.5 }, { 12.4, -3 }, { 11.8, -6 }, { 9, -9 },
            { 0, -9.6 }, { 0, -20 }, { 30, -20 }, { 30, 1.5 }, { 16, 0 } } do
            cliff[i] = vec2(sign * point[1], point[2])
        end
        build.solid(vec2(), td.collider "polygon", { Outline = td.outline(cliff) })
    end
    media.fill(vec2(-12.4, -9.6), vec2(12.4, -5.5), { lift = 19, drag = 2.2, fade = 0.6, wet = true })

    local last -- nil stands for the world
    for i = 1, PLANKS do
        local from, to = deck(i - 1), deck(i)
        local plank = build.body(vec2(), td.collider_box(from:distance(to) - 0.06, 0.28, { density = 12 }),
            palette.wood, { Transform = { position = (from + to) / 2, angle = (to - from):angle() },
                Body = { rate = 480, angular_damping = 1 } })
        td.spawn { Pin, Joint = build.hinge(last, plank, from, { break_force = STRENGTH }) }
        last = plank
    end
    td.spawn { Pin, Joint = build.hinge(nil, last, deck(PLANKS), { break_force = STRENGTH }) }

    for row = 0, 3 do
        for k = 0, 3 - row do
            build.crate(vec2(k - 1.5 + row / 2, row - 0.3), 0.9, palette.ramp(0.2 + row / 4))
        end
    end
    for i = 1, 3 do build.trinket(vec2(11 + 1.6 * i, 1.5), 0.7) end
    build.fence(vec2(-24, -12), vec2(24, 60))
    build.frame(vec2(0, -0.6), vec2(36, 19))
end

return scene
