-- Draws each painted collider in its own shape, and dims those that sleep.
local camera, palette, state = require "show.camera", require "palette", require "state"
local vec2, Paint = td.vec2, state.Paint

local bodies = {}
local pixel = 1 -- in metres
local box_options = { angle = 0, corner = 0 }

local SLOPES = {
    [td.TILE_BOTTOM_LEFT] = { vec2(0, 0), vec2(1, 0), vec2(0, 1) },
    [td.TILE_BOTTOM_RIGHT] = { vec2(0, 0), vec2(1, 0), vec2(1, 1) },
    [td.TILE_TOP_LEFT] = { vec2(0, 0), vec2(1, 1), vec2(0, 1) },
    [td.TILE_TOP_RIGHT] = { vec2(1, 0), vec2(1, 1), vec2(0, 1) },
}

--- For tiles of a metre that are not turned. Shapes overlap a little, or the seams would show.
local function draw_tiles(cells, origin, colour)
    for y, row in ipairs(cells) do
        for x, tile in ipairs(row) do
            local corner = origin + vec2(x - 1, y - 1)
            local points = SLOPES[tile]
            if tile == td.TILE_SOLID then
                td.box(corner + vec2(0.5, 0.5), vec2(1 + 2 * pixel, 1 + 2 * pixel), colour)
            elseif tile == td.TILE_ONE_WAY then
                td.line(corner + vec2(0.12, 0.92), corner + vec2(0.88, 0.92), 0.16, palette.steel)
            elseif points then
                td.polygon(points, colour, corner)
                for i = 1, 3 do td.line(corner + points[i], corner + points[i % 3 + 1], 2 * pixel, colour) end
            end
        end
    end
end

--- Ground from left to right: only the part that is in view, filled down to the bottom of the screen.
local function draw_chain(points, colour)
    local seen, lowest = {}, camera.low.y
    for _, point in ipairs(points) do
        if point.x > camera.low.x - 2 and point.x < camera.high.x + 2 then
            seen[#seen + 1], lowest = point, math.min(lowest, point.y)
        end
    end
    local count = #seen
    if count < 2 then return end
    seen[count + 1], seen[count + 2] = vec2(seen[count].x, lowest - 1), vec2(seen[1].x, lowest - 1)
    td.polygon(seen, colour)
    local below = vec2(0, -0.07)
    for i = 2, count do td.line(seen[i - 1] + below, seen[i] + below, 0.14, palette.mint) end
end

local function draw_belt(at, collider)
    local length, shift = collider.size.x - 0.3, td.clock_time() * collider.conveyor_speed % 0.6
    for x = shift, length, 0.6 do
        td.circle(at + vec2(x - length / 2, 0), collider.size.y / 5, palette.amber)
    end
end

local function draw_form(e, collider, colour)
    local at, angle = td.pose(e)
    if collider.shape == "tiles" then
        draw_tiles(td.get(e, td.Tiles).cells, at, colour)
    elseif collider.shape == "polygon" then
        td.polygon(td.get(e, td.Outline).points, colour, at, angle)
    elseif collider.shape == "chain" then
        draw_chain(td.get(e, td.Outline).points, colour)
    else
        local points = td.get(e, td.Outline).points
        for i = 2, #points do td.line(at + points[i - 1], at + points[i], 2 * pixel, colour) end
    end
end

--- The marks show it turning.
local function draw_ball(at, radius, angle, colour)
    td.circle(at, radius, colour)
    for side = 0, 1 do
        td.arc(at, 0.72 * radius, radius / 7, angle + side * math.pi, 1.1, colour:lerp(palette.chalk, 0.55))
    end
end

local function draw_plain(e, collider, colour)
    local at, angle = td.pose(e)
    if collider.shape == "box" then
        -- A gap of a pixel or so tells the boxes of a pile apart.
        local size = collider.size
        local least = math.min(size.x, size.y)
        local gap = math.min(pixel, least / 8)
        box_options.angle, box_options.corner = angle, math.min(least / 8, 4 * pixel)
        td.box(at, size - vec2(gap, gap), colour, box_options)
        if collider.conveyor_speed ~= 0 then draw_belt(at, collider) end
    elseif collider.shape == "capsule" then
        td.capsule(at, collider.radius, collider.size.y, colour, angle)
    elseif collider.radius > 11 * pixel then
        draw_ball(at, collider.radius, angle, colour)
    else
        td.circle(at, collider.radius, colour)
    end
end

local function colour_of(e, paint, flashes)
    local colour = td.body_asleep(e) and paint.colour:lerp(palette.night, 0.35) or paint.colour
    return flashes[e] and colour:lerp(palette.chalk, flashes[e]) or colour
end

---@param flashes table<td.Entity, number> how white each is, from a hit
function bodies.draw(flashes)
    pixel = 1 / td.camera_scale()
    for e, collider, paint in td.query(td.Collider, Paint, td.with(td.Tiles)) do
        draw_form(e, collider, paint.colour)
    end
    for e, collider, paint in td.query(td.Collider, Paint, td.with(td.Outline)) do
        draw_form(e, collider, colour_of(e, paint, flashes))
    end
    for e, collider, paint in td.query(td.Collider, Paint, td.without(td.Outline), td.without(td.Tiles)) do
        draw_plain(e, collider, colour_of(e, paint, flashes))
    end
end

return bodies
