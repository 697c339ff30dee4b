local sim = require "sim"
local G = sim.G

td.test("a case begins after start, at tick 0", function(t)
    assert(G.started and td.tick() == 0)
    t.equal(t.printed(), { "started" })
    G.coins = 99
    td.spawn { Fuse = {} }
end)

td.test("each case has a world of its own, with or without start", { start = false }, function(t)
    assert(not G.started and G.coins == 0 and td.entity_count() == 0)
    t.equal(t.printed(), {})
end)

td.test("time goes by ticks, seconds or a condition", function(t)
    t.step()
    t:step(4)
    t.step_seconds(0.5)
    assert(td.tick() == 30)
    assert(t.step_until(function() return td.tick() == 37 end) == 7)
    assert(t.step_until(function() return true end) == 0)
    t.fails(function() t.step_until(function() end, 1) end, "still false after 50 ticks")
    assert(td.tick() == 87)
end)

td.test("references follow the world across ticks", function(t)
    local first, second = td.spawn { Fuse = { left = 1 } }, td.spawn { Fuse = { left = 5 } }
    local fuse = td.get(second, sim.Fuse)
    t.step(2)
    assert(not td.alive(first) and fuse.left == 3)
    fuse.left = 1
    t.step()
    t.equal(t.events(sim.Bang), { { tick = 1, at = td.vec2(1, 2) }, { tick = 3, at = td.vec2(1, 2) } })
    t.equal(t.events(sim.Bang), {})
end)

td.test("a press lasts one tick, and a hold until its release", { start = false }, function(t)
    t.press("fire")
    t.step(3)
    t.equal(t.printed(), { "1\ttrue\ttrue\tfalse", "1\tfalse\tfalse\ttrue" })
    t.player(2).hold("fire")
    t.step(2)
    t.player(2).release("fire")
    t.step(2)
    t.equal(t.printed(), { "2\ttrue\ttrue\tfalse", "2\ttrue\tfalse\tfalse", "2\tfalse\tfalse\ttrue" })
    for _ = 1, 3 do
        t.press("fire")
        t.step()
    end
    t.equal(#t.events(sim.Fired), 4)
end)

td.test("axes, vectors and the pointer", function(t)
    t.hold("turn", -0.5)
    t.hold("move", td.vec2(3, -4))
    t.point(td.vec2(2.5, -1))
    t.heading(1)
    t.step()
    t.near({ td.input.turn, td.input.move, td.input.heading }, { -0.5, td.vec2(0.6, -0.8), 1 })
    t.equal(td.input.pointer, td.vec2(2.5, -1))
end)

td.test("players join, leave and send commands", function(t)
    t.command(sim.Buy)
    t.player(3).join()
    t.player(3).command(sim.Buy, { price = 2 })
    t.step()
    t.equal({ G.coins, G.buyer }, { -7, 3 })
    t.equal({ td.player_present(1), td.player_present(2), td.player_present(3) }, { true, false, true })
    t.player(3).leave()
    t.step()
    assert(not td.player_present(3))
end)

td.test("a snapshot brings back the world and the input", function(t)
    t.step()
    t.press("fire")
    local before, snapshot = t.hash(), t.snapshot()
    t.printed()
    t.step(5)
    local after, printed = t.hash(), t.printed()
    assert(before ~= after and #printed == 2)
    for _ = 1, 2 do
        t.restore(snapshot)
        t.equal(t.hash(), before)
        t.step(5)
        t.equal({ t.hash(), t.printed() }, { after, printed })
    end
end)

td.test("a tick that fails is undone, and can be expected", function(t)
    G.trap = true
    t.fails(t.step, "sim.lua:22: the trap sprang")
    G.trap = false
    t.step()
    assert(td.tick() == 1)
end)
