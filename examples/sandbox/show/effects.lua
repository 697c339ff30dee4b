-- Sparks, rings and flashes. They belong to the view alone, so the rules only say where something happened.
local palette, state = require "palette", require "state"
local vec2 = td.vec2

local MOST_SPARKS = 500
local KINDS = { -- `spread` is in radians about the normal
    hit = { colour = palette.straw, count = 6, spread = 2.8, speed = 7, ring = 0.7 },
    snap = { colour = palette.amber, count = 18, spread = 6.3, speed = 7, ring = 1.5 },
    blast = { colour = palette.coral, count = 40, spread = 6.3, speed = 4, ring = 1 },
    splash = { colour = palette.sky, count = 14, spread = 1.3, speed = 9 },
    coin = { colour = palette.straw, count = 16, spread = 6.3, speed = 5, ring = 1.3 },
}

local effects = { flashes = {} }
local sparks, rings = {}, {}

function effects.reset()
    sparks, rings, effects.flashes = {}, {}, {}
end

td.on(state.Burst, function(burst)
    local kind = KINDS[burst.kind]
    if burst.who then effects.flashes[burst.who] = math.min(0.3 + burst.size, 0.8) end
    if #sparks > MOST_SPARKS then return end
    if kind.ring then
        rings[#rings + 1] = { at = burst.at, radius = kind.ring * burst.size, colour = kind.colour, age = 0 }
    end
    for _ = 1, kind.count do
        local way = burst.normal:rotate((math.random() - 0.5) * kind.spread)
        sparks[#sparks + 1] = { at = burst.at,
            velocity = way * kind.speed * burst.size * (0.3 + math.random()),
            colour = kind.colour, age = math.random() / 2 }
    end
end)

--- Takes each from age 0 to 1 in so many seconds, and then out of its list.
local function age(list, seconds, dt)
    for i = #list, 1, -1 do
        list[i].age = list[i].age + dt / seconds
        if list[i].age >= 1 then
            list[i] = list[#list]
            list[#list] = nil
        end
    end
end

---@param dt number the game's seconds since the last frame
function effects.draw(dt)
    local pixel = 1 / td.camera_scale()
    age(sparks, 0.55, dt)
    age(rings, 0.35, dt)
    td.set_blend("add")
    for _, spark in ipairs(sparks) do
        spark.velocity = spark.velocity * 0.08 ^ dt - vec2(0, 10 * dt)
        spark.at = spark.at + spark.velocity * dt
        td.line(spark.at, spark.at - spark.velocity / 40, 3.5 * pixel * (1 - spark.age), spark.colour)
    end
    for _, ring in ipairs(rings) do
        local left = 1 - ring.age
        td.ring(ring.at, ring.radius * (1 - left ^ 3), 4 * pixel * left, td.colour(ring.colour, 0.7 * left))
    end
    for e, velocity, collider in td.query(td.Velocity, td.Collider, td.with(state.Shot)) do
        local at = td.pose(e)
        td.line(at, at - velocity.linear / 50, 1.4 * collider.radius, td.colour(palette.amber, 0.4))
    end
    td.set_blend("over")
    for e, flash in pairs(effects.flashes) do
        effects.flashes[e] = flash > 0 and flash - 4 * dt or nil
    end
end

return effects
