-- Goes on from its latest save, if there is one. A game saves after three ticks, and quits after five.
local G = td.state { ticks = 0, roll = 0 }
local Record = td.singleton("Record", { starts = 0 }, { persistent = true })

td.start(function()
    G.roll = math.random(1e9)
    Record.starts = Record.starts + 1
    print("start", Record.starts)
    td.list_saves()
end)

td.on(td.SavesListed, function(listed)
    local latest = listed.slots[1]
    if latest then
        print("continue", latest.slot, latest.note, latest.time * td.tick_rate())
        td.load(latest.slot)
    end
end)

td.on(td.Saved, function(answer) print("saved", answer.slot, answer.failure) end)
td.on(td.Loaded, function(answer) print("loaded", answer.slot, answer.failure) end)

td.system("play", { writes = { G } }, function()
    G.ticks = G.ticks + 1
    if G.ticks == 3 then td.save("Mon été", "day " .. G.ticks) end
    if G.ticks == 5 then td.quit() end
end)

return { G = G, Record = Record }
