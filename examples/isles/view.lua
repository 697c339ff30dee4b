-- The camera, flashes and particles. Maps and sprites draw themselves.
local S = require "state"
local hud = require "hud"
local Quest = S.Quest

local PARTICLES, ROWS = "assets/sprites/particles.aseprite", 240
local WORLD = td.vec2(96, 48) -- it runs right and down from the origin
local BURSTS = {
    cut = { tag = "leaf", count = 7, speed = 5, rise = -1 },
    hit = { tag = "spark", count = 5, speed = 8, shake = 0.08 },
    death = { tag = "puff", count = 8, speed = 5, rise = 1, shake = 0.15 },
    pickup = { tag = "spark", count = 3, speed = 3, rise = 2 },
    fire = { tag = "ember", count = 50, speed = 14, rise = 2, shake = 0.25 },
    gate = { tag = "puff", count = 10, speed = 6, shake = 0.3 },
    smoke = { tag = "puff", count = 1, speed = 2, rise = 4 },
    embers = { tag = "ember", count = 1, speed = 2, rise = 2 },
}

local particles, shake, camera = {}, 0, nil

local function any_direction() return td.vec2_from_angle(math.random() * 2 * math.pi) end

local function burst(at, kind)
    shake = math.max(shake, kind.shake or 0)
    for _ = 1, kind.count do
        local velocity = any_direction() * kind.speed * (0.3 + 0.7 * math.random())
        table.insert(particles, { at = at, velocity = velocity, kind = kind, time = 0 })
    end
end

td.on_reset(function() particles, camera = {}, nil end)
td.on(S.Burst, function(event) burst(event.at, BURSTS[event.of]) end)
td.on(S.Hurt, function(hurt)
    td.view_state(hurt.who).flash = 1.5
    if hurt.who == Quest.hero then shake = 0.35 end
end)

-- The zoom is a whole number and the camera lies on a pixel of the screen, which keeps the art crisp.
local function follow(hero, zoom, dt)
    local scale = 16 * zoom
    local size = td.screen_size() / scale
    camera = camera and camera:lerp(hero, 1 - math.exp(-8 * dt)) or hero
    shake = math.max(0, shake - 1.2 * dt)
    local at = camera + any_direction() * shake
    local x = td.clamp(at.x, size.x / 2, WORLD.x - size.x / 2)
    local y = td.clamp(-at.y, size.y / 2, WORLD.y - size.y / 2)
    td.set_camera(td.vec2(math.floor(x * scale), -math.floor(y * scale)) / scale, size)
end

local function flash(dt)
    for e, fighter in td.query(S.Fighter) do
        local state, look = td.view_state(e), td.look(e)
        state.flash = math.max(0, (state.flash or 0) - 8 * dt)
        look.tint = td.colour("white", math.min(1, state.flash))
        look.opacity = e == Quest.hero and fighter.reeling % 0.2 > 0.1 and 0.4 or 1
    end
end

local function draw_fires(dt)
    td.set_blend("add")
    for _, beacon, transform in td.query(S.Beacon, td.Transform) do
        if beacon.lit then
            local flame = transform.position + td.vec2(0, 1)
            td.glow(flame, 3 + 0.15 * math.sin(9 * td.clock_time()), "#ff802050")
            if math.random() < 8 * dt then burst(flame, BURSTS.embers) end
        end
    end
    td.set_blend("over")
end

-- A particle lives for as long as its tag plays.
local function draw_particles(dt)
    local tags = td.sheet(PARTICLES).tags
    for i = #particles, 1, -1 do
        local p = particles[i]
        p.velocity = p.velocity:lerp(td.vec2(0, p.kind.rise or 0), 1 - math.exp(-5 * dt))
        p.at, p.time = p.at + p.velocity * dt, p.time + dt
        td.frame(PARTICLES, p.at, { tag = p.kind.tag, time = p.time })
        if p.time > tags[p.kind.tag].seconds then table.remove(particles, i) end
    end
end

td.draw(function(dt)
    if td.key_pressed("escape") then td.quit() end
    local screen = td.screen_size()
    local zoom = math.max(1, math.floor(math.max(screen.y, screen.x / 2) / ROWS + 0.5))
    td.clear("#2f86b8")
    follow((td.pose(Quest.hero)), zoom, dt)
    flash(dt)
    draw_fires(dt)
    draw_particles(dt)
    hud.draw(zoom)
end)
