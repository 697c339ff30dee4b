-- ticks: 100
-- Sensors, contacts, hits, one-way platforms and bullets, as docs/contacts.md shows them.
local vec2 = td.vec2
local Coin = td.component("Coin")
local Hero = td.component("Hero", { coins = td.i32(0), touching = td.i32(0), landing = td.f32(0) })
local Game = td.singleton("Game", {
    hero = td.entity(), shot = td.entity(), crate = td.entity(), ends = td.i32(0),
})

td.system("collect", { on = td.ContactBegin, stage = "post_update", each = { Coin } }, function(coin)
    td.despawn(coin)
end)

td.system("touch", { on = td.ContactBegin, stage = "post_update", each = { td.write(Hero) }, reads = Coin },
    function(_, contact, hero)
        hero.touching = hero.touching + 1
        if td.has(contact.other, Coin) then hero.coins = hero.coins + 1 end
    end)

td.system("part", { on = td.ContactEnd, stage = "post_update", each = { td.write(Hero) } },
    function(_, contact, hero)
        assert(not td.alive(contact.other))
        hero.touching = hero.touching - 1
    end)

td.system("land", { on = td.Hit, each = { td.write(Hero) } }, function(_, hit, hero)
    assert(hero.landing == 0 and hit.normal.y > 0.999 and math.abs(hit.point.y - 2) < 0.1)
    hero.landing = hit.speed
end)

td.on(td.ContactEnd, function() Game.ends = Game.ends + 1 end)

td.start(function()
    td.spawn { Transform = { position = vec2(0, 1.9) }, Collider = td.collider_box(4, 0.2), OneWay = {} }
    td.spawn {
        Coin = {}, Sensor = {}, Transform = { position = vec2(0, 1.2) }, Collider = td.collider_circle(0.1),
    }
    -- Its feet rise from 0 to 3.2, and fall 1.2 on to the platform.
    Game.hero = td.spawn {
        Hero = {}, ReportContacts = {}, ReportHits = { min_speed = 2 },
        Collider = td.collider_capsule(0.25, 1),
        Transform = { position = vec2(0, 0.5) }, Velocity = { linear = vec2(0, 8) },
    }
    Game.crate = td.spawn {
        Transform = { position = vec2(14, 20) }, Velocity = {}, Collider = td.collider_box(0.1, 1),
        Body = { gravity_scale = 0, mass = 0.09 },
    }
    Game.shot = td.spawn {
        Transform = { position = vec2(0, 20) }, Velocity = { linear = vec2(500, 0) },
        Collider = td.collider_circle(0.02), Body = { gravity_scale = 0, mass = 0.01, bullet = true },
    }
end)

td.system("check", { when = function() return td.tick() == 99 end }, function()
    local hero = td.get(Game.hero, Hero)
    assert(hero.coins == 1 and hero.touching == 1 and Game.ends == 1)
    assert(math.abs(hero.landing - math.sqrt(2 * 10 * 1.2)) < 0.2)
    assert(math.abs(td.get(Game.hero, td.Transform).position.y - 2.5) < 0.01)
    assert(math.abs(td.get(Game.crate, td.Velocity).linear.x - 50) < 1)
    print("checked")
end)
