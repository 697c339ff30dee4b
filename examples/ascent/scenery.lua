-- Draws the volcano round a camera.
local shaft = require "shaft"
local scenery = {}
local STEP, REACH = 0.3, 11
local ROCK = { "#7a4458", "#3a2038", "#261528", "#150c1a" } -- from the shaft outwards
local INSETS = { 0, 0.12, 0.9, 2.4 }

---@param eye td.Vec2
---@param now number
function scenery.behind(eye, now)
    td.clear(td.lerp(td.colour("#241226"), td.colour("#1c3566"), td.clamp(eye.y / shaft.TOP, 0, 1) ^ 3))
    for row = math.floor(eye.y / 4) - 6, eye.y / 4 + 6 do -- far boulders, which pass at half the speed
        for column = -6, 6 do
            local jolt = td.vec2(td.noise2(1, column + 0.5, row + 0.5), td.noise2(2, column + 0.5, row + 0.5))
            local at = td.vec2(column * 3.2, row * 2) + jolt * 2 + eye * 0.5
            td.box(at, td.vec2(2.4, 1.5), "#00000018", { angle = jolt.x * 6, corner = 0.4 })
        end
    end
    for i = 1, 40 do -- ash
        local y = eye.y - 10 + (i * 3.7 + now * (1 + i % 3) - eye.y) % 20
        td.circle(td.vec2((i * 7.3) % 26 - 13 + math.sin(now + i) * 0.4, y), 0.035, "#ffb08060")
    end
end

---@param seed integer
---@param eye td.Vec2
---@param lava number
function scenery.rock(seed, eye, lava)
    td.zone_begin("rock")
    local first, last = math.floor((eye.y - REACH) / STEP), math.min(eye.y + REACH, shaft.TOP + 1) / STEP
    for layer, inset in ipairs(INSETS) do
        for row = first, last do
            local y = row * STEP
            local heat = td.clamp(1 - (y - lava) / 9, 0, 1) ^ 2 / (1 + inset * 5)
            local colour = td.lerp(td.colour(ROCK[layer]), td.colour("#ff8a3c"), heat)
            local walls, width = { shaft.walls(seed, y) }, (INSETS[layer + 1] or 40) - inset
            for i, side in ipairs { -1, 1 } do
                local edge = walls[i] + side * (inset + 0.45)
                td.circle(td.vec2(edge, y), 0.45, colour)
                td.box(td.vec2(edge + side * width / 2, y), td.vec2(width, STEP + 0.08), colour)
            end
        end
    end
    td.zone_end()
end

---@param eye td.Vec2
---@param level number
---@param now number
function scenery.lava(eye, level, now)
    td.box(td.vec2(eye.x, level - 2), td.vec2(30, 7), "#ff5a1e70", { blur = 6 })
    for depth, colour in ipairs { "#ffd45c", "#ff9a2e", "#f2571f", "#c22e1c" } do
        local top = level - (depth - 1) ^ 2 * 0.18
        local height = depth < 4 and 1.4 or 12
        td.box(td.vec2(eye.x, top - 0.7 - height / 2), td.vec2(24, height), colour)
        for i = math.floor(eye.x / 0.4) - 30, eye.x / 0.4 + 30 do
            local wave = 0.16 * math.sin(i * 0.35 + now * 2.4 + depth) + 0.08 * math.sin(i * 0.9 - now * 3)
            td.circle(td.vec2(i * 0.4, top - 0.8 + wave), 0.8, colour)
        end
    end
end

---@param seed integer
---@param reached number
function scenery.beacons(seed, reached)
    for y = shaft.BEACONS_APART, shaft.TOP - 1, shaft.BEACONS_APART do
        local colour = y <= reached and "#7dff9a" or "#8fa8ff"
        for across = 0, 1, 1 / 16 do td.circle(shaft.point(seed, y, across), 0.07, colour) end
        td.glow(shaft.point(seed, y, 0.5), 5, td.colour(colour, 0.12))
        td.text(y .. " m", shaft.point(seed, y, 0.5) + td.vec2(0, 1.5),
            { space = "world", size = 0.7, align = "centre", colour = td.colour(colour, 0.6) })
    end
end

return scenery
