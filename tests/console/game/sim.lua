-- Counts its ticks, so that the console's tests can tell when a line has run.
local Game = td.singleton("Game", { count = 0, gold = 0, broken = false, title = "" })
local G = td.state { lives = 3 }
local Coin = td.component("Coin", { worth = 1 }, { track_changes = true })
local Drop = td.message("Drop", { worth = 1 })
local Give = td.command("Give", { gold = 1 })
td.prefab("coin", { Coin = { worth = 5 } })

td.start(function()
    print "started"
end)

td.system("count", function()
    Game.count = Game.count + 1
    assert(not Game.broken, "it was broken")
    if td.input.pressed.confirm then print "pressed" end
    if td.input.released.confirm then print "released" end
end)

td.on(Drop, function(drop) td.spawn { Coin = { worth = drop.worth } } end)
td.on(Give, function(give) Game.gold = Game.gold + give.gold end)

return { double = function(number) return 2 * number end, Coin = Coin, G = G }
