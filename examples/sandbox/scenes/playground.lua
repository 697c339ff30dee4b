-- A platform game's parts: tiles, one-way and moving platforms, a conveyor, sensors and the character mover.
local build, media, palette, state = require "build", require "media", require "palette", require "state"
local vec2, Sandbox = td.vec2, state.Sandbox

local SPEED, GRIP, JUMP, GRACE = 8, 60, 13.5, 0.1

local MAP = {
    [[########################################]],
    [[#F                                    7#]],
    [[#                                      #]],
    [[# o                  o               o #]],
    [[#                                      #]],
    [[######----                     ---     #]],
    [[###F                                   #]],
    [[#F        o                            #]],
    [[#       -----                          #]],
    [[#                       o              #]],
    [[#  o                                   #]],
    [[#-----                                 #]],
    [[#                                      #]],
    [[#                  o                   #]],
    [[#      ----                            #]],
    [[#                /###\        o        #]],
    [[#  @    cc      /#####\                #]],
    [[########################\    /##########]],
    [[########################################]],
}

local Coin = td.component("Coin")
local Hero = td.component("Hero", { wants_jump = 0, facing = 1 })
local Shuttle = td.component("Shuttle", { from = td.vec2(), to = td.vec2(), seconds = 8 })

-- The mover adds gravity and slides along what is in the way. The game only says how fast it wants to go.
td.system("walk", { each = { td.write(Hero), td.write(td.Velocity), td.write(td.Mover), td.Footing } },
function(e, hero, velocity, mover, footing)
    local way, x, y = td.sign(td.input.move.x), velocity.linear.x, velocity.linear.y
    hero.facing = way ~= 0 and way or hero.facing
    hero.wants_jump = td.input.pressed.jump and GRACE or math.max(0, hero.wants_jump - td.dt)
    if hero.wants_jump > 0 and footing.air_time < GRACE and y < JUMP / 2 then
        y, hero.wants_jump = JUMP, 0
    elseif td.input.released.jump and y > 0 then
        y = y / 2
    end
    velocity.linear = vec2(x + td.clamp(way * SPEED - x, -GRIP * td.dt, GRIP * td.dt), y)
    mover.drop_through = td.input.move.y < 0
    if footing.landing_speed > 8 then
        td.emit(state.Burst, { kind = "hit", at = footing.ground_point, normal = footing.ground_normal,
            size = 0.6 })
    end
end)

-- A kinematic body is steered by its velocity, so that it carries what stands on it.
td.system("shuttle", { each = { Shuttle, td.Transform, td.write(td.Velocity) }, reads = { Sandbox } },
function(e, shuttle, transform, velocity)
    local turns = (td.tick() + 1 - Sandbox.began) * td.dt / shuttle.seconds
    local goal = shuttle.from:lerp(shuttle.to, 0.5 - math.cos(2 * math.pi * turns) / 2)
    velocity.linear = (goal - transform.position) / td.dt
end)

td.system("collect", { on = td.ContactBegin, each = { td.with(Coin), td.Transform }, alone = true },
function(e, contact, transform)
    Sandbox.count = Sandbox.count + 1
    td.emit(state.Burst, { kind = "coin", at = transform.position })
    td.despawn(e)
end)

td.system("feed_conveyor", { when = state.during "playground" }, function()
    if (td.tick() - Sandbox.began) % 70 == 69 then
        td.after(25, build.trinket(vec2(16, 11), 0.55), state.Expire)
    end
end)

local PLACE = {
    ["@"] = function(at)
        Sandbox.subject = build.body(at + vec2(0, 0.25),
            td.collider_capsule(0.38, 1.4, { layer = state.layers.of "player" }), palette.chalk,
            { Hero = {}, Mover = { step_height = 0.35 }, Body = { gravity_scale = 2.6 } })
    end,
    o = function(at) -- by its mask, it notices only the player
        build.solid(at, td.collider_circle(0.3, { mask = state.layers.of "player" }),
            { Coin = {}, Sensor = {}, Paint = { colour = palette.straw } })
    end,
    c = function(at) build.crate(at, 0.95) end,
}

local function platform(from, to, seconds)
    build.solid(from, td.collider_box(3, 0.3), { Velocity = {}, Kinematic = {}, OneWay = {},
        Shuttle = { from = from, to = to, seconds = seconds }, Paint = { colour = palette.mint } })
end

local scene = { title = "Playground", about = "← → walk, Space jumps, ↓ drops through",
    Hero = Hero, Coin = Coin }

function scene.build()
    local legend = { ["@"] = td.TILE_EMPTY, o = td.TILE_EMPTY, c = td.TILE_EMPTY }
    build.solid(vec2(), td.collider "tiles", { Tiles = td.tiles(MAP, legend) })
    for row, line in ipairs(MAP) do
        for column, sign in line:gmatch("()([@oc])") do PLACE[sign](vec2(column - 0.5, #MAP - row + 0.5)) end
    end
    platform(vec2(13, 13.85), vec2(28, 13.85), 10)
    platform(vec2(32.5, 2.6), vec2(32.5, 10.85), 7)
    build.solid(vec2(20, 7.8), td.collider_box(10, 0.4, { conveyor_speed = 2.5, friction = 1.5 }),
        { Paint = { colour = palette.steel } })
    build.paddle(vec2(27.5, 4.9), 3.6, -2.2)
    media.fill(vec2(35, 2), vec2(39, 15), { lift = 48, drag = 1.6, fade = 5 })
    for i = 0, 3 do build.trinket(vec2(17 + 2 * i, 9), 0.55) end
    for i = 0, 1 do build.trinket(vec2(36.2 + 1.5 * i, 4 + 3 * i), 0.55) end
    build.frame(vec2(20, 9.5), vec2(39, 18.4))
end

return scene
