local sim = require "sim"

td.test("rules save and quit", function(t)
    t.step(4)
    t.equal(t.printed(), { "start\t1", "saved\tMon été\t" })
    t.equal(t.has_quit(), false)
    t.step()
    t.equal(t.has_quit(), true)
end)

td.test("a restart keeps players, progress and slots", function(t)
    local roll = sim.G.roll
    t.step(3)
    td.restart()
    t.step()
    t.equal({ td.tick(), sim.G.ticks, sim.Record.starts }, { 0, 0, 2 })
    assert(sim.G.roll ~= roll)
    t.step()
    assert(td.input.present)
    t.step()
    t.equal({ td.tick(), sim.G.roll, sim.Record.starts }, { 3, roll, 2 })
end)

td.test("each test begins with no saves", function(t)
    td.load("Mon été")
    t.step(2)
    t.equal(t.printed(), { "start\t1", "loaded\tMon été\tnothing is saved in this slot" })
end)

td.test("mistakes are named", function(t)
    t.fails(function() td.save(1) end, "td.save: 'slot' must be a string, not 1")
    t.fails(function() td.load("a\0b") end, "td.load: 'slot' holds a zero byte")
    t.fails(function() td.delete_save("") end, "td.delete_save: the slot's name has 0 bytes")
end)
