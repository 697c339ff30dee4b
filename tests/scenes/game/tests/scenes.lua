local sim = require "sim"

td.test("a file spawns with the given fields, and its own for the rest", { start = false }, function(t)
    local bat = td.spawn("assets/bat.prefab.json",
        { Transform = { position = td.vec2(5, 5) }, Bat = { life = 3 } })
    local stone = td.scene_find(bat, "stone")
    t.equal(td.copy(td.get(bat, sim.Bat)), { life = 3, cargo = stone, name = "Vlad" })
    t.equal(td.get(stone, td.Transform).position, td.vec2(5, 4))
    t.equal(td.get(bat, td.Shape).radius, 0.25)
    t.equal(#td.spawn_many("assets/bat.prefab.json", 3), 3)
    t.step(3)
    t.equal(td.alive(stone), false)
end)

td.test("a scene loads later, and says what its file has", { start = false }, function(t)
    local scene = td.scene_load("assets/meadow.scene.json", { position = td.vec2(100, 0), delay = 2 })
    t.step()
    t.equal(td.scene_find(scene, "coin"), nil)
    t.step()
    local coin = td.scene_find(scene, "coin")
    t.equal(td.get(coin, td.Transform).position, td.vec2(103, 1))
    t.equal(td.get(coin, sim.Coin).worth, 5)
    t.equal(td.scene_describe(coin),
        { name = "coin", class = "Coin", properties = { worth = 5, minted = { 1999, "here" } } })
    t.equal(td.get(scene, td.Scene).file, "assets/meadow.scene.json")
    td.scene_unload(scene)
    t.equal(td.alive(coin), false)
    t.equal(td.scene_describe(coin), nil)
end)

td.test("mistakes are raised", { start = false }, function(t)
    t.fails(function() td.scene_load("assets/bat.prefab.json") end, "is a prefab; spawn it")
    t.fails(function() td.scene_load("assets/meadow.scene.json", { dealy = 1 }) end, "did you mean 'delay'")
    t.fails(function() td.spawn("assets/bat.prefab.json", { Bat = { lives = 1 } }) end, "lives")
end)

td.test("coins stay collected", function(t)
    t.step(260)
    for _, walker in td.query(sim.Walker) do
        t.equal(walker.purse, 15)
        t.equal(walker.seen, 1 + 3 + 2)
    end
end)
