-- ticks: 2
-- compiled on every CPU
-- A numeric `for` whose bounds are whole in some calls and not in others turns as the same `while` does.
local POOLS = {
    { 3, -1.5 }, { 1, 3, 2.5, 1e10, 2 }, { -1.5, 6, 0.5, 7 }, { 2147483647, 7, 1 }, { -3, 6 / 2, 1, -1 },
}

local function by_while(start, limit, step)
    local total, turns, index = 0, 0, start
    while turns < 6 and (step > 0 and index <= limit or step < 0 and index >= limit) do
        total, turns, index = total * 3 + index, turns + 1, index + step
    end
    return total
end

local function from_one(limit)
    local total = 0
    for index = 1, limit do
        total = total * 3 + index
        if index == 6 then break end
    end
    return total
end

local function by_for(start, limit, step)
    local total, turns = 0, 0
    for index = start, limit, step do
        total, turns = total * 3 + index, turns + 1
        if turns == 6 then break end
    end
    return total
end

td.system("loops", function()
    for _, pool in ipairs(POOLS) do
        for _ = 1, 400 do
            local start, limit = pool[math.random(#pool)], pool[math.random(#pool)]
            local step = pool[math.random(#pool)]
            assert(from_one(limit) == by_while(1, limit, 1))
            assert(by_for(start, limit, step) == by_while(start, limit, step))
        end
    end
end)
