-- A horde chases a hero and is worn down, by systems that run on every core.
-- ticks: 12
local Health = td.component("Health", { hp = td.i32(3) })
local Chaser = td.component("Chaser", { speed = 4 })
local Game = td.singleton("Game", { kills = 0, hero = td.entity(), alive = td.i32(0), nearest = 1e9 })
local Damage = td.message("Damage", { amount = td.i32(1) })
local Killed = td.message("Killed")
local Died = td.event("Died", { at = td.vec2() })
local Bat = td.prefab("Bat", { td.Transform, td.Velocity, Health, Chaser })

local BATS, RADIUS = 600, 10

td.start(function()
    Game.hero = td.spawn { Transform = {} }
    for i = 1, BATS do
        td.spawn(Bat, { Transform = { position = td.vec2_from_angle(i) * RADIUS }, Health =
            { hp = 1 + i % 20 } })
    end
end)

td.system("chase", {
    each = { td.write(td.Velocity), td.Transform, Chaser },
    reads = { Game, td.Transform },
}, function(_, velocity, transform, chaser)
    if not Game.hero then return end
    local goal = td.get(Game.hero, td.Transform).position
    velocity.linear = (goal - transform.position):normalized() * chaser.speed
end)

td.system("aura", { each = { td.with(Chaser) }, sends = { Damage } }, function(e)
    td.send(e, Damage)
end)

td.system("take_damage", { on = Damage, each = { td.write(Health), td.Transform }, sends = { Killed } },
function(e, damage, health, transform)
    health.hp = health.hp - damage.amount
    if health.hp <= 0 then
        td.send(Killed)
        td.emit(Died, { at = transform.position })
        td.despawn(e)
    end
end)

td.on(Killed, function() Game.kills = Game.kills + 1 end)

td.system("count", {
    stage = "post_update",
    each = { td.Transform, td.with(Chaser) },
    folds = { td.sum(Game, "alive"), td.min(Game, "nearest") },
}, function(_, transform)
    td.fold(Game, "alive", 1)
    td.fold(Game, "nearest", transform.position:length())
end)

td.system("check", { stage = "post_update" }, function()
    assert(Game.kills == td.tick() * BATS / 20)
    assert(Game.alive == BATS - Game.kills and Game.alive == td.query_count(Chaser))
    assert(math.abs(Game.nearest - (RADIUS - 4 * td.tick() / 60)) < 1e-3)
    Game.alive = 0
end)
