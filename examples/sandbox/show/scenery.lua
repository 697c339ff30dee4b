-- What is drawn besides the colliders: the backdrop, water and wind, the hero's face and the hand.
local camera, media, palette = require "show.camera", require "media", require "palette"
local scenes, state = require "scenes", require "state"
local vec2, Sandbox = td.vec2, state.Sandbox

local scenery = {}

local function draw_grid()
    local step, pixel = 2 ^ math.ceil(math.log(48 / td.camera_scale(), 2)), 1 / td.camera_scale()
    local low, high, colour = camera.low, camera.high, td.colour(palette.steel, 0.09)
    for x = math.ceil(low.x / step) * step, high.x, step do
        td.line(vec2(x, low.y), vec2(x, high.y), pixel, colour)
    end
    for y = math.ceil(low.y / step) * step, high.y, step do
        td.line(vec2(low.x, y), vec2(high.x, y), pixel, colour)
    end
end

--- Far hills, which pass more slowly than the ground.
local function draw_hills(share, rise, colour)
    local centre, size = (camera.low + camera.high) / 2, camera.high - camera.low
    local points = { vec2(camera.high.x, camera.low.y - 30), vec2(camera.low.x, camera.low.y - 30) }
    for i = 0, 64 do
        local x = size.x * (i / 64 - 0.5)
        local noise = td.fractal_noise1(1, (x + centre.x * share) / 14 + 9 * rise, 3, 0.4)
        points[i + 3] = centre + vec2(x, rise + 5 * noise)
    end
    td.polygon(points, colour)
end

local function draw_milestones()
    for x = 50, scenes.car.length, 50 do
        local foot, last = vec2(x, scenes.car.height(x)), x == scenes.car.length
        td.line(foot, foot + vec2(0, 2), 0.08, palette.steel)
        td.text(last and "Finish" or x .. " m", x, foot.y + 2.9, { space = "world", size = 0.8,
            align = "centre", colour = last and palette.straw or palette.faint })
    end
end

local function draw_wind(centre, size)
    td.box(centre, size, td.colour(palette.sky, 0.05))
    for i = 1, 24 do
        local rise = (td.clock_time() * (0.5 + i % 5 / 10) + i * 0.618) % 1
        local at = centre + size * vec2(i * 0.755 % 1 * 0.9 - 0.45, rise * 0.95 - 0.5)
        td.line(at, at + vec2(0, 0.7), 0.05, td.colour(palette.sky, 0.5 * (1 - rise)))
    end
end

local function draw_water(centre, size, alpha)
    local points = { centre + size * vec2(0.5, -0.5), centre - size / 2 }
    for i = 0, 60 do
        local wave = 0.07 * math.sin(0.8 * i + 2.5 * td.clock_time() + 9 * alpha)
        points[i + 3] = centre + size * vec2(i / 60 - 0.5, 0.5) + vec2(0, wave)
    end
    td.polygon(points, td.colour(palette.sky, alpha))
end

function scenery.behind()
    td.clear(palette.night)
    if Sandbox.scene == "car" then
        draw_hills(0.15, 2, palette.night:lerp(palette.violet, 0.07))
        draw_hills(0.4, -0.5, palette.night:lerp(palette.sky, 0.09))
        draw_milestones()
    else
        draw_grid()
    end
    for e, medium, collider in td.query(media.Medium, td.Collider) do
        (medium.wet and draw_water or draw_wind)(td.pose(e), collider.size, 0.3)
    end
    for e in td.query(td.with(scenes.playground.Coin)) do
        td.glow(td.pose(e), 1.1, td.colour(palette.straw, 0.3))
    end
end

--- The more a hinge of the bridge bears, the redder it is.
local function draw_pins()
    for e in td.query(td.with(scenes.bridge.Pin), td.with(td.Joint)) do
        local joint, reading = td.get(e, td.Joint), td.joint_read(e)
        local at, angle = td.pose(joint.b)
        local strain = reading and reading.force:length() / joint.break_force or 0
        td.circle(at + joint.anchor_b:rotate(angle), 0.16, palette.ramp(0.3 + 0.7 * strain))
    end
end

function scenery.in_front()
    local pixel = 1 / td.camera_scale()
    for e, hero in td.query(scenes.playground.Hero) do
        td.capsule(td.pose(e) + vec2(0.13 * hero.facing, 0.3), 0.12, 0.46, palette.night, math.pi / 2)
    end
    draw_pins()
    if not Sandbox.subject and td.key_down("mouse_right") then
        td.ring(Sandbox.gun, 9 * pixel, 2 * pixel, palette.amber)
    end
    if Sandbox.hand then
        local joint = td.get(Sandbox.hand, td.Joint)
        local at, angle = td.pose(joint.b)
        at = at + joint.anchor_b:rotate(angle)
        td.line(at, joint.anchor_a, 2 * pixel, palette.chalk)
        td.circle(at, 4 * pixel, palette.chalk)
        td.ring(joint.anchor_a, 8 * pixel, 2 * pixel, palette.chalk)
    end
end

return scenery
