-- Ragdolls: capsules on hinges that have limits, and motors that stand still to give them friction.
local build, media, palette, state = require "build", require "media", require "palette", require "state"
local vec2, Sandbox, layers = td.vec2, state.Sandbox, state.layers

local Limb = td.component("Limb", { doll = 0 })

-- Seen from the side, facing right. A bone runs down from `top` to `bottom`, and hinges at `hinge` or its
-- top. They are drawn in this order, so the far arm and leg are darker and come first.
local BONES = {
    { name = "far thigh", parent = "hips", top = 0.92, bottom = 0.5, radius = 0.085, bend = { -0.5, 1.9 } },
    { name = "far shin", parent = "far thigh", top = 0.5, bottom = 0.07, radius = 0.07, bend = { -2.3, 0 } },
    { name = "far arm", parent = "chest", top = 1.42, bottom = 1.12, radius = 0.06, bend = { -1, 3 } },
    { name = "far hand", parent = "far arm", top = 1.12, bottom = 0.82, radius = 0.05, bend = { 0, 2.4 } },
    { name = "hips", top = 1.08, bottom = 0.95, radius = 0.125 },
    { name = "chest", parent = "hips", top = 1.38, bottom = 1.18, radius = 0.14, hinge = 1.12,
        bend = { -0.7, 0.3 } },
    { name = "head", parent = "chest", top = 1.69, bottom = 1.66, radius = 0.14, hinge = 1.52,
        bend = { -0.6, 0.5 }, bare = true },
    { name = "thigh", parent = "hips", top = 0.92, bottom = 0.5, radius = 0.085, bend = { -0.5, 1.9 } },
    { name = "shin", parent = "thigh", top = 0.5, bottom = 0.07, radius = 0.07, bend = { -2.3, 0 } },
    { name = "arm", parent = "chest", top = 1.42, bottom = 1.12, radius = 0.06, bend = { -1, 3 } },
    { name = "hand", parent = "arm", top = 1.12, bottom = 0.82, radius = 0.05, bend = { 0, 2.4 },
        bare = true },
}

---@param feet td.Vec2
---@param doll integer from 1 to state.DOLLS
local function ragdoll(feet, doll)
    local material = { layer = layers.of("doll" .. doll), mask = layers.except("doll" .. doll), density = 10,
        friction = 0.3 }
    local clothes, limbs = palette.ramp(doll * 0.382 % 1), {}
    for _, bone in ipairs(BONES) do
        local colour = bone.bare and palette.chalk or clothes
        limbs[bone.name] = build.body(feet + vec2(0, (bone.top + bone.bottom) / 2),
            td.collider_capsule(bone.radius, bone.top - bone.bottom + 2 * bone.radius, material),
            bone.name:find("far") and colour:lerp(palette.night, 0.35) or colour,
            { Limb = { doll = doll }, ReportHits = { min_speed = 6 },
                Velocity = { linear = vec2(td.random_range(1, 6), 0), angular = td.random_range(-5, 5) } })
    end
    for _, bone in ipairs(BONES) do
        if bone.parent then
            -- On the limb itself, so that the joint ends with it.
            td.add(limbs[bone.name], td.Joint, build.hinge(limbs[bone.parent], limbs[bone.name],
                feet + vec2(0, bone.hinge or bone.top),
                { limit = true, lower = bone.bend[1], upper = bone.bend[2],
                    motor = true, motor_force = 0.08 }))
        end
    end
end

--- The newest doll takes the place of the oldest.
local function next_doll(feet)
    local doll = Sandbox.count % state.DOLLS + 1
    for e, limb in td.query(Limb) do
        if limb.doll == doll then td.despawn(e) end
    end
    ragdoll(feet, doll)
    Sandbox.count = Sandbox.count + 1
end

td.system("drop_dolls", { when = state.during "ragdolls" }, function()
    if (td.tick() - Sandbox.began) % 100 == 99 then next_doll(vec2(-9.6, 8)) end
end)

local scene = { title = "Ragdolls", about = "Pick one up by a foot" }

function scene.build()
    local room = { { -30, -9 }, { -30, 14 }, { -11, 14 }, { -11, 6.6 } }
    for step = 0, 8 do
        table.insert(room, { -7.5 + 0.55 * step, 6.6 - 0.55 * step })
        table.insert(room, { -7.5 + 0.55 * step, 6.05 - 0.55 * step })
    end
    for _, point in ipairs { { -1.5, 0 }, { 11, 0 }, { 11, 6.5 }, { 10.4, 8.2 }, { 9, 9.4 }, { 7, 10 },
        { 7, 14 }, { 30, 14 }, { 30, -9 } } do
        table.insert(room, point)
    end
    build.solid(vec2(), td.collider("polygon", { friction = 0.02 }), { Outline = td.outline(room) })

    local steel = { Paint = { colour = palette.steel } }
    build.solid(vec2(-9.25, 6.75), td.collider_box(3.5, 0.3, { conveyor_speed = 4, friction = 2 }), steel)
    build.solid(vec2(4.75, -0.13), td.collider_box(12.5, 0.3, { conveyor_speed = 4, friction = 2 }), steel)
    media.fill(vec2(8.8, 0), vec2(11, 9), { lift = 24, drag = 0.2 })
    build.paddle(vec2(2.6, 4), 3.6, 1.6)
    for i = 0, 3 do
        build.solid(vec2(-3.2 + 1.6 * i, 5.4 + i % 2 * 1.5), td.collider_circle(0.16), steel)
    end
    build.fence(vec2(-11.5, -1), vec2(11.5, 14))
    for i = 0, 4 do next_doll(vec2(-8.6 + 3 * i, 7.6)) end
    build.frame(vec2(0, 4.7), vec2(22.6, 10.8), vec2(0, 9.5))
end

return scene
