-- However a table came to be, # is the number of elements before its first nil.
local kit = require "kit"

local random = math.random

local script = kit.load([[
    local function pass(...) return ... end
    return {
        make = {
            function() return {} end,
            function(a, b, c, d) return { a, b, c, d } end,
            function(a, b, c, d) return { 1, 2, 3, 4, 5, 6, 7, a, b } end,
            function(a, b, c, d) return { 1, 2, 3, 4, 5, 6, 7, 8, 9, a, b, c, d } end,
            function(a, b, c, d) return { 1, nil, 3, x = a } end,
            function(a, b, c, d) return { [1] = a, [2] = b, [4] = d, [3] = c } end,
            function(a, b, c, d) return { a, pass(b, c, d) } end,
            function(...) return { ... } end,
            function(...) return table.pack(...) end,
        },
        change = {
            function(t, k, v) t[k] = v end,
            function(t, k, v) t[k], t[k + 1] = v, t[k] end,
            function(t, k, v) t[#t + 1] = v end,
            function(t, k, v) t[#t + 1] = k end,
            function(t) t[#t] = nil end,
            function(t, k, v) rawset(t, k, v) end,
            function(t, k, v) setmetatable({}, { __newindex = t })[k] = v end,
            function(t, k, v) table.insert(t, v) end,
            function(t, k, v) table.insert(t, k, v) end,
            function(t) table.remove(t) end,
            function(t, k) table.remove(t, k) end,
            function(t, k) table.move(t, 1, 3, k) end,
        },
        length = function(t) return #t end,
    }
]], kit.new_env())()

local function value()
    return random(4) > 1 and kit.pick { 1, false } or random(2) == 1 and 2 or nil
end

kit.for_seeds(..., function(seed)
    for _ = 1, 40 do
        local t = kit.pick(script.make)(value(), value(), value(), value())
        for _ = 1, 25 do
            local expected = 0
            while t[expected + 1] ~= nil do
                expected = expected + 1
            end
            if random(2) == 1 and script.length(t) ~= expected then
                error(string.format("seed %d: # gave %d, not %d", seed, script.length(t), expected))
            end
            kit.pick(script.change)(t, random(0, expected + 3), value())
        end
    end
end)
