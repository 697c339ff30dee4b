-- Someone walks to and fro across streamed meadows, where nests let out bats.
local Walker = td.component("Walker", { pace = 0.25, purse = 0, seen = 0 })
local Coin = td.component("Coin", { worth = 1 })
local Nest = td.component("Nest", { hatched = 0 })
local Bat = td.component("Bat", { life = 1, cargo = td.entity(), nest = td.entity(), name = "" })

td.system("walk", function()
    for _, walker, at in td.query(Walker, td.Transform) do
        at.position.x = at.position.x + walker.pace
        if at.position.x > 32 or at.position.x < 0 then walker.pace = -walker.pace end
        for coin in td.near(at.position, 0.5, Coin) do
            walker.purse = walker.purse + td.get(coin, Coin).worth
            td.despawn(coin)
        end
    end
end)

td.system("count", { on = td.SceneLoaded, alone = true }, function()
    for _, walker in td.query(Walker) do walker.seen = walker.seen + 1 end
end)

td.system("hatch", { each = { td.write(Nest), td.Transform }, every = 8 }, function(e, nest, at)
    nest.hatched = nest.hatched + 1
    td.spawn("assets/bat.prefab.json", { Transform = { position = at.position }, Bat = { nest = e } })
end)

td.system("age", { each = { td.write(Bat) } }, function(e, bat)
    bat.life = bat.life - 1
    if bat.life == 0 then td.despawn(e) end
end)

return { Walker = Walker, Bat = Bat, Coin = Coin }
