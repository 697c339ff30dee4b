-- ticks: 150
-- A hero runs up a slope of tiles, jumps onto a shelf and drops through it, under the game's own gravity.
local Hero = td.component("Hero")
local Run = td.singleton("Run", { hero = td.entity(), shelf = td.entity(), landings = 0 })

td.start(function()
    assert(td.PhysicsSettings.gravity == td.vec2(0, -10) and td.PhysicsSettings.substeps == 4)
    td.PhysicsSettings.gravity = td.vec2(0, -40)
    td.spawn { Transform = { position = td.vec2(-1, -1) }, Collider = td.collider("tiles"),
        Tiles = td.tiles { "   /####", "########" } }
    Run.shelf = td.spawn { Transform = { position = td.vec2(6, 2.9) }, Collider = td.collider_box(4, 0.2),
        OneWay = {} }
    Run.hero = td.spawn { Hero = {}, Transform = { position = td.vec2(0, 0.8) }, Velocity = {}, Mover = {},
        Collider = td.collider_capsule(0.3, 1.6) }
end)

td.system("run", { each = { Hero, td.write(td.Velocity), td.write(td.Mover), td.Footing } },
function(_, _, velocity, mover, footing)
    velocity.linear.x = td.tick() < 55 and 6 or 0
    if td.tick() == 60 and footing.ground then velocity.linear.y = 14 end
    mover.drop_through = td.tick() == 110
end)

td.system("watch", { stage = "post_update" }, function()
    local footing, y = td.get(Run.hero, td.Footing), td.get(Run.hero, td.Transform).position.y - 0.8
    if footing.landing_speed > 1 then Run.landings = Run.landings + 1 end
    if td.tick() < 60 then assert(footing.ground and footing.air_time == 0) end
    if td.tick() == 59 then assert(math.abs(y - 1) < 0.005) end
    if td.tick() == 70 then assert(footing.ground == nil) end
    if td.tick() == 109 then assert(footing.ground == Run.shelf and math.abs(y - 3) < 0.005) end
    if td.tick() == 149 then assert(math.abs(y - 1) < 0.005 and Run.landings == 2) end
end)
