-- The peer: the same rules over an array of flat tables, in LuaJIT as it comes.
local count, dt, rule = ...

local entities = {}
for i = 0, count - 1 do
    local x, y, vx, vy = i % 100, i % 37, 1 + i % 3, i % 5 - 2
    entities[i + 1] = rule == "move" and { x = x, y = y, vx = vx, vy = vy }
        or { x = x, y = y, vx = vx, vy = vy, state = 0, timer = 0, health = 100, seed = i * 7919 % 65537 }
end

local rules = {}

function rules.move()
    for i = 1, #entities do
        local e = entities[i]
        e.x, e.y = e.x + e.vx * dt, e.y + e.vy * dt
    end
end

function rules.branchy()
    for i = 1, #entities do
        local e = entities[i]
        local seed = (e.seed * 75 + 74) % 65537
        e.seed = seed
        e.timer = e.timer - dt
        local state = e.state
        if state == 0 then
            if seed < 20000 then e.state, e.timer = 1, 0.05 end
            if e.health < 100 then e.health = e.health + dt end
        elseif state == 1 then
            e.x, e.y = e.x + e.vx * dt, e.y + e.vy * dt
            if seed > 50000 then e.state = 2 elseif e.timer < 0 then e.state = 0 end
        elseif state == 2 then
            e.health = e.health - 7
            if e.health < 30 then e.state = 3 elseif seed < 30000 then e.state = 1 end
        else
            e.x, e.y = e.x - e.vx * (2 * dt), e.y - e.vy * (2 * dt)
            e.health = e.health + 20
            if e.health > 80 then e.state = 0 end
        end
    end
end

return rules
