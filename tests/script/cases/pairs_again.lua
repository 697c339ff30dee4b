-- A table that changes between traversals is still gone through in the order of its keys.
local function before(a, b)
    if type(a) ~= type(b) then
        return type(a) == "number"
    end
    return a < b
end

td.system("change and go through", function()
    local open, listed = {}, {}
    for _ = 1, 60 do
        for _ = 1, math.random(0, 8) do
            local key = math.random(2) == 1 and math.random(2, 80) or "k" .. math.random(80)
            if open[key] == nil then
                open[key], listed[#listed + 1] = false, key
            end
        end
        for _ = 1, math.min(#listed, math.random(0, 4)) do
            open[table.remove(listed, math.random(#listed))] = nil
        end
        table.sort(listed, before)
        local count = 0
        for key in pairs(open) do
            count = count + 1
            assert(key == listed[count])
        end
        assert(count == #listed)
    end
end)
