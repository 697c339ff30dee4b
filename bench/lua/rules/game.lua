-- The rules of the benchmark. `setup` names the one to run.
local setup = require "setup"

local Body = td.component("Body", { position = td.vec2(), velocity = td.vec2() })
local Mind = td.component("Mind",
    { state = td.i32(0), timer = td.f32(0), health = td.f32(100), seed = td.i32(0) })
local Hurt = td.message("Hurt", { amount = td.i32(1), from = td.vec2() })
local Spark = td.event("Spark", { at = td.vec2(), size = 1 })
local Fleeting = td.component("Fleeting")
local Mote = td.prefab("Mote", { td.Transform, Fleeting })
local Wind = td.singleton("Wind", { push = td.vec2(0.5, 0), strengths = { 1, 2, 3, 4 } })

local rules = {}

function rules.move(_, body)
    body.position = body.position + body.velocity * td.dt
end

function rules.branchy(_, body, mind)
    local dt = td.dt
    local seed = (mind.seed * 75 + 74) % 65537
    mind.seed = seed
    mind.timer = mind.timer - dt
    local state = mind.state
    if state == 0 then
        if seed < 20000 then mind.state, mind.timer = 1, 0.05 end
        if mind.health < 100 then mind.health = mind.health + dt end
    elseif state == 1 then
        body.position = body.position + body.velocity * dt
        if seed > 50000 then mind.state = 2 elseif mind.timer < 0 then mind.state = 0 end
    elseif state == 2 then
        mind.health = mind.health - 7
        if mind.health < 30 then mind.state = 3 elseif seed < 30000 then mind.state = 1 end
    else
        body.position = body.position - body.velocity * (2 * dt)
        mind.health = mind.health + 20
        if mind.health > 80 then mind.state = 0 end
    end
end

function rules.fields(e, body, mind)
    local towards = (td.get(e, Body).position - body.velocity):normalized()
    body.velocity = (towards + Wind.push * Wind.strengths[2]) * 0.5
    mind.timer = body.velocity:length()
end

function rules.effects(e, body)
    local ahead = body.position + body.velocity * td.dt
    td.spawn(Mote, { Transform = { position = ahead } })
    td.send(e, Hurt, { amount = 2, from = ahead })
    td.emit(Spark, { at = ahead + body.velocity, size = 2 })
    body.position = ahead
end

function rules.loop(_, body)
    local pull = td.vec2()
    for _, strength in ipairs(Wind.strengths) do
        pull = pull + (Wind.push - body.position) * strength
    end
    body.velocity = pull * 0.001
end

function rules.random(_, body)
    local ahead = body.position + body.velocity * td.dt
    body.position = ahead * (0.99 + 0.01 * math.random())
end

for i = 1, setup.systems do
    local Group = td.component("Group" .. i)
    td.system("rule " .. i, {
        each = { td.write(Body), td.write(Mind), td.with(Group) },
        reads = setup.rule == "fields" and { Wind, Body } or { Wind },
        sends = { Hurt },
    }, rules[setup.rule])
end

td.system("fade", { each = { Fleeting } }, function(e) td.despawn(e) end)
