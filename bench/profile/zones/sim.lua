-- One rule with a zone and one without, of which a singleton chooses.
local Count = td.component("Count", { n = 0 })
local Choice = td.singleton("Choice", { zoned = false })

td.start(function()
    for _ = 1, 100000 do td.spawn { Count = {} } end
end)

td.system("bare", { each = { td.write(Count) }, reads = { Choice },
    when = function() return not Choice.zoned end },
function(_, count)
    count.n = count.n + 1
end)

td.system("zoned", { each = { td.write(Count) }, reads = { Choice },
    when = function() return Choice.zoned end },
function(_, count)
    td.zone_begin("count")
    count.n = count.n + 1
    td.zone_end()
end)
