-- The benchmark gives one of these to every entity. Each counts in `turns` how often it has gone on.
local function fields()
    return { turns = 0 }
end

for name, options in pairs { Alone = {}, Parallel = { reads = td.Transform } } do
    local Sleep = td.script("Sleep" .. name, fields(), options, function(e, s)
        s.turns = 1
        td.wait(1000)
    end)

    td.script("Call" .. name, fields(), options, function(e, s)
        s.turns = 1
        td.call(Sleep)
    end)

    td.script("Busy" .. name, fields(), options, function(e, s)
        while true do
            for _ = 1, 3 do
                s.turns = s.turns + 1
                td.wait()
            end
        end
    end)

    td.script("Poll" .. name, fields(), options, function(e, s)
        s.turns = 1
        td.wait_until(s.turns > 1)
    end)
end
