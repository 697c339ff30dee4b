-- A game for the tests of `tandem test`, which reports what its rules see.
local G = td.state { started = false, roll = 0, coins = 0, buyer = 0, trap = false, bag = td.list_of(0) }
local Fuse = td.component("Fuse", { left = 3 })
local Bang = td.event("Bang", { tick = 0, at = td.vec2(1, 2) })
local Fired = td.event("Fired")
local Buy = td.command("Buy", { price = 5 })

td.start(function()
    G.started = true
    print("started")
end)

td.system("burn", { each = { td.write(Fuse) } }, function(e, fuse)
    fuse.left = fuse.left - 1
    if fuse.left == 0 then
        td.emit(Bang, { tick = td.tick() })
        td.despawn(e)
    end
end)

td.system("listen", function()
    assert(not G.trap, "the trap sprang")
    G.roll = math.random(1e9)
    if td.input.pressed.fire then td.emit(Fired) end
    for slot = 1, 2 do
        local input = td.player(slot)
        if input.fire or input.released.fire then
            print(slot, input.fire, input.pressed.fire, input.released.fire)
        end
    end
end)

td.on(Buy, function(buy, player)
    G.coins, G.buyer = G.coins - buy.price, player
end)

return { G = G, Fuse = Fuse, Bang = Bang, Fired = Fired, Buy = Buy }
