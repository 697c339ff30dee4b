-- Shorthands for building scenes. What an entity does follows from its components alone: a Collider makes it
-- solid, a Velocity makes it a body, and Kinematic keeps it from being pushed.
local palette, state = require "palette", require "state"
local vec2 = td.vec2
local build = {}

--- Something that never moves by itself.
---@param at td.Vec2
---@param collider table
---@param more? table further components
---@return td.Entity
function build.solid(at, collider, more)
    local components = { Transform = { position = at }, Collider = collider,
        Paint = { colour = palette.ground } }
    for name, value in pairs(more or {}) do components[name] = value end
    return td.spawn(components)
end

--- A dynamic body.
---@param at td.Vec2
---@param collider table
---@param colour td.Colour
---@param more? table further components
---@return td.Entity
function build.body(at, collider, colour, more)
    local components = { Velocity = {}, Paint = { colour = colour } }
    for name, value in pairs(more or {}) do components[name] = value end
    return build.solid(at, collider, components)
end

--- A box that tells of its hits.
---@param at td.Vec2
---@param side number
---@param colour? td.Colour
---@return td.Entity
function build.crate(at, side, colour)
    return build.body(at, td.collider_box(side, side), colour or palette.wood,
        { ReportHits = { min_speed = 4 } })
end

--- One body of several colliders: a cross that turns for ever.
---@param at td.Vec2
---@param span number
---@param spin number radians a second
function build.paddle(at, span, spin)
    local paint = { colour = palette.steel }
    local hub = build.solid(at, td.collider_box(span, span / 14),
        { Velocity = { angular = spin }, Kinematic = {}, Paint = paint })
    td.set_parent(build.solid(vec2(), td.collider_box(span / 14, span), { Paint = paint }), hub)
end

--- A hinge at a point in the world.
---@param a td.Entity? nil for the world
---@param b td.Entity
---@param at td.Vec2
---@param fields? table more of a td.Joint
---@return table joint
function build.hinge(a, b, at, fields)
    local joint = { kind = "revolute", a = a, b = b }
    for name, value in pairs(fields or {}) do joint[name] = value end
    return td.joint_at(joint, at)
end

--- Unseen walls. A loop that runs anticlockwise keeps bodies in.
---@param low td.Vec2
---@param high td.Vec2
function build.fence(low, high)
    td.spawn { Transform = {}, Collider = td.collider "loop",
        Outline = td.outline { low, vec2(high.x, low.y), high, vec2(low.x, high.y) } }
end

local CONCAVE = {
    td.outline { { -1, -1 }, { 1, -1 }, { 1, -0.3 }, { -0.3, -0.3 }, { -0.3, 1 }, { -1, 1 } },
    td.outline { { -1, 0.8 }, { -0.7, -0.8 }, { 0.7, -0.8 }, { 1, 0.8 }, { 0.6, 0.8 }, { 0.4, -0.4 },
        { -0.4, -0.4 }, { -0.6, 0.8 } },
    td.outline { { -1, 0.8 }, { -1, 0.2 }, { -0.3, 0.2 }, { -0.3, -1 }, { 0.3, -1 }, { 0.3, 0.2 }, { 1, 0.2 },
        { 1, 0.8 } },
    { points = {} },
}
for i = 1, 10 do
    CONCAVE[4].points[i] = td.vec2_from_angle(i * math.pi / 5) * (i % 2 == 0 and 1.15 or 0.55)
end

--- A body of some odd shape. Physics cuts a concave outline into convex pieces by itself.
---@param at td.Vec2
---@param radius number
---@return td.Entity
function build.trinket(at, radius)
    local kind, colour = math.random(#CONCAVE + 2), palette.ramp(math.random())
    local more = { Velocity = { angular = td.random_range(-2, 2) }, ReportHits = { min_speed = 4 } }
    if kind > #CONCAVE then
        local ball, pill = td.collider_circle(0.8 * radius, { restitution = 0.6 }), kind == #CONCAVE + 2
        return build.body(at, pill and td.collider_capsule(radius / 2, 2.2 * radius) or ball, colour, more)
    end
    more.Outline = { points = {} }
    for i, point in ipairs(CONCAVE[kind].points) do more.Outline.points[i] = point * radius end
    return build.body(at, td.collider "polygon", colour, more)
end

--- Says what the camera shows, and where shots come from.
---@param centre td.Vec2
---@param size td.Vec2
---@param gun? td.Vec2 default near the top left corner
function build.frame(centre, size, gun)
    local Sandbox = state.Sandbox
    Sandbox.centre, Sandbox.size, Sandbox.gun = centre, size, gun or centre + size * vec2(-0.45, 0.3)
end

return build
