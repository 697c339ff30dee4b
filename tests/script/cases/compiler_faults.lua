-- ticks: 1
-- compiled on every CPU
-- Programs that LuaJIT of January 2023 compiles wrongly, unless the engine prevents it.

local function reads_a_rehashed_item()
    for i = 1, 300 do
        local t = { 1, 2, 3, 4, 5, 6, 7, 8, 9 }
        t[8] = i + 0.5
        t[1], t[2], t[3], t[4], t[5], t[6], t[7], t[9] = nil, nil, nil, nil, nil, nil, nil, nil
        t.name = true
        assert(t[8] == i + 0.5)
    end
end

local function reads_the_table_of_the_last_turn()
    local trues, falses = 0, 0
    for _, first in ipairs { true, false, 1, "s" } do
        local last, kept = { first }, { first }
        for i = 1, 300 do
            local value = last[1]
            if value == true then
                trues = trues + 1
            elseif value == false then
                falses = falses + 1
            end
            last = i % 2 == 0 and kept or { false }
        end
    end
    assert(trues == 150 and falses == 5 * 150)
end

local function refuses_nan_as_a_key()
    local keys = {}
    for i = 1, 300 do
        keys[i] = i < 300 and -i - 0.5 or 0 / 0
    end
    assert(not pcall(function()
        local t = {}
        for i = 1, 300 do
            t[keys[i]] = i
        end
        return t
    end))
    assert(not pcall(function()
        local t
        for i = 1, 300 do
            t = { [keys[i]] = i }
        end
        return t
    end))
end

local function adds_a_key_once()
    local sum, last = 0, nil
    for i = 1, 600 do
        local t = {}
        t.key = 1
        if i < 0 then
            sum = 0
        end
        t.key = 2
        if i > 200 then
            last = t
            sum = sum + t.key
        end
    end
    local keys = 0
    for _ in pairs(last or {}) do
        keys = keys + 1
    end
    assert(sum == 400 * 2 and keys == 1)
end

local function keeps_the_value_of_an_upvalue_that_has_closed()
    local function make()
        local box
        local function fill(count)
            for i = 1, count do
                box = { i }
            end
        end
        fill(300)
        return fill, function()
            return box[1]
        end
    end
    local fill, get = make()
    for _ = 1, 60 do
        fill(200)
        local garbage
        for i = 1, 3000 do
            garbage = { -i, garbage and 1 }
        end
        assert(get() == 200)
    end
end

td.system("faults", function()
    reads_a_rehashed_item()
    reads_the_table_of_the_last_turn()
    refuses_nan_as_a_key()
    adds_a_key_once()
    keeps_the_value_of_an_upvalue_that_has_closed()
end)
