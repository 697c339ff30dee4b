-- The six scenes of docs/benchmarks.md. Each takes a scale for its width and height, and 1 is the full size.
local build, palette, state = require "build", require "palette", require "state"
local vec2, ramp = td.vec2, palette.ramp

-- A prefab is the fast way to make thousands.
local Block = td.prefab("Block", { td.Transform, td.Velocity, state.Paint, Collider = td.collider_box(1, 1) })
local ELASTIC = { friction = 0, restitution = 1 }
local Atom = td.prefab("Atom", { td.Transform, td.Velocity, state.Paint,
    Collider = td.collider_circle(0.5, ELASTIC) })
local Knot = td.prefab("Knot", { td.Transform, td.Velocity, state.Paint,
    Collider = td.collider_circle(0.4, { layer = state.layers.of "cloth",
        mask = state.layers.except "cloth" }) })

local function scaled(count, scale)
    return math.max(2, math.floor(count * scale + 0.5))
end

--- `at` is the middle of its bottom left box.
local function pyramid(at, base, colour_of)
    for row = 0, base - 1 do
        for k = 0, base - 1 - row do
            td.spawn(Block, { Transform = { position = at + vec2(0.5 * row + k, row) },
                Paint = { colour = colour_of(row / base) } })
        end
    end
end

local scenes = {}

scenes.gas = { title = "Gas", scale = 0.3, about = "Circles that lose nothing in a bounce" }

function scenes.gas.build(scale)
    local side, sites = scaled(200, scale), {}
    td.PhysicsSettings.gravity, td.PhysicsSettings.sleep_speed = vec2(), 0
    for sign = -1, 1, 2 do
        build.solid(vec2(sign * (side + 1), 0), td.collider_box(2, 2 * side + 4, ELASTIC))
        build.solid(vec2(0, sign * (side + 1)), td.collider_box(2 * side + 4, 2, ELASTIC))
    end
    for n = 1, side * side do
        local other = math.random(n)
        sites[n] = sites[other] or n - 1
        sites[other] = n - 1
    end
    for n = 1, math.floor(#sites * 0.55) do
        local at = vec2(sites[n] % side, math.floor(sites[n] / side)) * 2 - vec2(side - 1, side - 1)
        if n <= #sites / 20 then
            build.solid(at, td.collider_box(1, 1, ELASTIC), { Paint = { colour = palette.steel } })
        else
            td.spawn(Atom, { Transform = { position = at }, Velocity = { linear = td.random_direction() * 5 },
                Paint = { colour = ramp(0.5 + at.x / side / 2) } })
        end
    end
    build.frame(vec2(), vec2(side + 3, side + 3) * 2)
end

scenes.large_pyramid = { title = "Pyramid", scale = 0.4, about = "One tall pile that never sleeps",
    has_edges = true }

function scenes.large_pyramid.build(scale)
    local base = scaled(100, scale)
    td.PhysicsSettings.sleep_speed = 0
    build.solid(vec2(0, -1), td.collider_box(2 * base, 2))
    pyramid(vec2(0.5 - base / 2, 0.5), base, ramp)
    build.frame(vec2(0, base / 2), vec2(2 * base, base + 6))
end

scenes.many_pyramids = { title = "Pyramids", scale = 0.2, about = "Many small islands, solved side by side",
    has_edges = true }

function scenes.many_pyramids.build(scale)
    local count = scaled(20, scale)
    local half = 5.5 * count
    td.PhysicsSettings.sleep_speed = 0
    for row = 0, count - 1 do
        build.solid(vec2(0, 11 * row), td.collider "segments",
            { Outline = td.outline { { -half, 0 }, { half, 0 } }, Paint = { colour = palette.steel } })
        for column = 0, count - 1 do
            pyramid(vec2(1 - half + 11 * column, 11 * row + 0.5), 10, function(height)
                return ramp((row + column + height) / (2 * count - 1))
            end)
        end
    end
    build.frame(vec2(0, half - 0.5), vec2(2.2 * half, 2 * half + 3), vec2(-1.5 * half, half))
end

scenes.tumbler = { title = "Tumbler", scale = 0.65, about = "A drum of four colliders on a motor" }

function scenes.tumbler.build(scale)
    local count = scaled(45, scale)
    local half = 0.2 * count + 1
    local centre = vec2(0, half)
    local drum = td.spawn { Transform = { position = centre }, td.Velocity, td.Body }
    for side = 0, 3 do
        local angle = side * math.pi / 2
        td.set_parent(td.spawn { Transform = { position = td.vec2_from_angle(angle) * half, angle = angle },
            Collider = td.collider_box(1, 2 * half, { density = 50 }),
                Paint = { colour = palette.steel } }, drum)
    end
    td.spawn { Joint = build.hinge(nil, drum, centre,
        { motor = true, motor_speed = math.rad(25), motor_force = 1e8 }) }
    for i = 0, count * count - 1 do
        local x, y = i % count, math.floor(i / count)
        td.spawn(Block, { Transform = { position = vec2(1 - half + 0.4 * x, 1 + 0.4 * y) },
            Collider = { size = vec2(0.25, 0.25) }, Paint = { colour = ramp(x / count) } })
    end
    build.frame(centre, vec2(3, 3) * (half + 0.2), centre)
end

scenes.smash = { title = "Smash", scale = 0.5, about = "A sleeping wall wakes where it is hit" }

function scenes.smash.build(scale)
    local columns, rows, side = scaled(120, scale), scaled(80, scale), 8 * scale
    td.PhysicsSettings.gravity = vec2()
    build.body(vec2(-20 * scale, 0), td.collider_box(side, side, { density = 8 }), palette.chalk,
        { Velocity = { linear = vec2(40 * scale, 0) }, ReportHits = { min_speed = 20 * scale } })
    for i = 0, columns * rows - 1 do
        local x, y = math.floor(i / rows), i % rows - rows / 2
        td.spawn(Block, { Transform = { position = vec2(30 * scale + 0.4 * x, 0.4 * y) },
            Collider = { size = vec2(0.4, 0.4) }, Body = { start_asleep = true },
            Paint = { colour = ramp(1 - vec2(x, y):length() / columns) } })
    end
    build.frame(vec2(42, 0) * scale, vec2(140, 66) * scale)
end

scenes.joint_grid = { title = "Net", scale = 0.4, about = "Circles hinged to their neighbours" }

function scenes.joint_grid.build(scale)
    local count, knots = scaled(100, scale), {}
    td.PhysicsSettings.sleep_speed = 0
    for i = 0, count * count - 1 do
        local x, y = math.floor(i / count), i % count
        local at, held = vec2(x, -y), y == 0 and math.abs(x - math.floor(count / 2)) <= 3 * scale
        knots[i] = td.spawn(Knot, { Transform = { position = at },
            Paint = { colour = held and palette.chalk or ramp(1 - y / count) } })
        if held then td.remove(knots[i], td.Velocity) end
        if y > 0 then td.spawn { Joint = build.hinge(knots[i - 1], knots[i], at + vec2(0, 0.5)) } end
        if x > 0 then td.spawn { Joint = build.hinge(knots[i - count], knots[i], at - vec2(0.5, 0)) } end
    end
    build.frame(vec2(0.5, -0.62) * count, vec2(2, 1.42) * count)
end

return scenes
