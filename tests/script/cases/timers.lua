-- Timers, tasks, rates and conditions.
-- ticks: 61
local Ping = td.message("Ping", { name = "" })
local Beat = td.message("Beat")
local Sum = td.message("Sum", { total = 0, squares = td.list_of(0) })
local Log = td.singleton("Log", { at = td.map_of("", 0), beats = 0, slow = 0, gated = 0, hero = td.entity() })

local Add = td.task("Add", { upto = td.i32(0) }, Sum, function(request, reply)
    for i = 1, request.upto do
        reply.total = reply.total + i
        reply.squares[i] = i * i
    end
end)

td.start(function()
    Log.hero = td.spawn {}
    td.after(0.5, Log.hero, Ping, { name = "after" })
    td.send_after(0.25, Ping, { name = "nobody" })
    td.send_at(7, nil, Ping, { name = "at" })
    td.send_every(0.1, Log.hero, Beat)
    td.request(20, Log.hero, Add, { upto = 100 })
end)

td.on(Ping, function(ping, target)
    assert(target == (ping.name == "after" and Log.hero or nil))
    Log.at[ping.name] = td.tick()
end)

td.on(Beat, function(_, target)
    Log.beats = Log.beats + 1
    if Log.beats == 4 then td.send_cancel(target, Beat) end
end)

td.on(Sum, function(sum)
    assert(sum.total == 5050 and sum.squares[100] == 10000)
    Log.at.sum = td.tick()
end)

td.system("slow", { every = 10, writes = Log }, function() Log.slow = Log.slow + td.dt end)

td.system("gated", { writes = Log, reads = Log, when = function() return Log.at.after end }, function()
    Log.gated = Log.gated + 1
end)

td.system("check", { when = function() return td.tick() == 61 end }, function()
    assert(Log.at.after == 30 and Log.at.nobody == 15 and Log.at.at == 7 and Log.at.sum == 20)
    assert(Log.beats == 4 and math.abs(Log.slow - 1) < 1e-6 and Log.gated == 32)
    print("checked")
end)
