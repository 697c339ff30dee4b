-- ticks: 3
-- Where the library differs from Lua's. Every check runs often enough to be compiled.
local function same(actual, expected)
    if actual ~= expected then
        error("expected " .. tostring(expected) .. ", got " .. tostring(actual), 2)
    end
end

local function keys_of(...)
    local keys = {}
    for key in ... do
        keys[#keys + 1] = tostring(key)
    end
    return table.concat(keys, " ")
end

local function mixed()
    return {
        1, 2, [7] = 0, [8] = 0, [0] = 0, [-1] = 0, [1.5] = 0, b = 0, a = 0, B = 0, [true] = 0, [false] = 0,
    }
end

local MIXED, MIXED_ORDER = mixed(), "1 2 7 8 -1 0 1.5 B a b false true"
local CONSTANT_NAME = tostring(MIXED)
local WEAK = { __mode = "v" }

function string.shout(text) -- luacheck: ignore 122
    return text:upper() .. "!"
end

local checks = {}

function checks.order()
    same(keys_of(pairs(mixed())), MIXED_ORDER)
    same(keys_of(next, mixed()), MIXED_ORDER)
    same(keys_of(pairs(MIXED)), MIXED_ORDER)
    same(keys_of(next, MIXED, "B"), "a b false true")
    same(keys_of(next, mixed(), 7), "8 -1 0 1.5 B a b false true")
end

function checks.changes_during_traversal()
    local t, seen = { a = 1, b = 2, c = 3, d = 4 }, ""
    for key, value in pairs(t) do
        seen = seen .. key .. value .. keys_of(pairs(t)) .. ","
        t[key], t.c = nil, nil
        t.d = t.d and 9
    end
    same(seen, "a1a b c d,b2b d,d9d,")
    same(next(t), nil)
    t.z, t.y = 1, 1
    same(keys_of(pairs(t)), "y z")
end

function checks.zero_has_no_sign(turn)
    local zero = (turn - turn) * -1.5
    same(tostring(zero), "0")
    same(("%g %s %.1f %d"):format(zero, zero, zero, -0.5), "0 0 0.0 0")
    same(table.concat({ zero }, zero) .. string.rep(zero, 2), "000")
    same(math.atan2(zero, -1), math.pi)
    same(math.pow(zero, -1), math.huge)
    same(tostring(math.ceil(-0.5)), "0")
end

function checks.numbers(turn)
    local nan = (turn - turn) / 0
    same(math.max(1, nan), 1)
    same(tostring(math.min(nan, 1)), "nan")
    same(math.log(2 ^ (turn % 60), 2), turn % 60)
    same(math.log10(tonumber("1e" .. turn % 45 - 22)), turn % 45 - 22)
    same(bit.tobit(turn + 0.75), turn)
    same(bit.tobit(-0.5), -1)
    same(bit.tobit(2 ^ 53 + 2 ^ 31 + 2), -2 ^ 31 + 2)
    same(bit.bor(nan, math.huge, 1e300), 0)
    same(("hello"):sub(2, 1e300), "ello")
    same(("hello"):sub(-math.huge, 2 ^ 32 + 1), "hello")
    same(select("#", select(2 ^ 40, 1, 2)), 0)
    same(math.ldexp(1, 2 ^ 32), math.huge)
    same(tonumber("1" .. ("0"):rep(20), 16), 2 ^ 80)
    same((""):rep(1e18), "")
end

function checks.negative_ends(turn)
    for i = 1, 5 do
        local last = turn < 50 and 6 + i or -3
        same(("abcdef"):sub(1, last), last < 0 and "abcd" or "abcdef")
        same(("abcdef"):byte(last), last < 0 and 100 or nil)
    end
end

local function total_length(list, alias)
    local total = 0
    for i = 1, 200 do
        total = total + #list
        alias[i] = i
    end
    return total
end

function checks.length_sees_stores_through_another_name()
    local list = {}
    same(total_length(list, list), 199 * 200 / 2)
end

function checks.sort_is_stable(turn)
    local list = {}
    for i = 1, 30 do
        list[i] = { rank = (i * turn) % 4, place = i }
    end
    table.sort(list, function(a, b) return a.rank < b.rank end)
    for i = 2, #list do
        local a, b = list[i - 1], list[i]
        assert(a.rank < b.rank or a.rank == b.rank and a.place < b.place)
    end
    local numbers = { 3, 1, 3, 2, 3, 1, 3, 3, 2 }
    table.sort(numbers, function(a, b) return a <= b end)
    same(table.concat(numbers), "112233333")
end

function checks.objects_have_numbers()
    local a, b = {}, {}
    same(tostring(MIXED), CONSTANT_NAME)
    same(tostring(a), ("%s"):format(a))
    assert(tostring(a) ~= tostring(b) and tostring(a) ~= CONSTANT_NAME)
    assert(tostring(same):find("^function: 0x%x+$"))
end

function checks.weak_tables_keep_everything()
    local cache = setmetatable({ {} }, WEAK)
    same(getmetatable(cache).__mode, nil)
    collectgarbage()
    assert(cache[1])
end

function checks.the_engine_stays_hidden()
    same(("a"):shout(), "A!")
    same(getmetatable("").__index, string)
    same(getmetatable(td), nil)
    same(getmetatable(td.vec2(1, 2)), nil)
    same(type(td.vec2(1, 2)), "userdata")
    assert(rawequal(td.vec2(1, 2), td.vec2(1, 2)))
    for name in ("os io ffi debug jit package load loadstring getfenv setfenv newproxy"):gmatch("%a+") do
        same(_G[name], nil)
    end
    same(require "bit", bit)
end

for name, check in pairs(checks) do
    td.system(name, function()
        for turn = 1, 70 do
            check(turn)
        end
    end)
end

td.system("long_traversals_are_not_quadratic", function()
    local t, count = {}, 0
    for i = 1, 20000 do
        t["key" .. i] = i
    end
    for key in next, t do
        t[key], count = nil, count + 1
    end
    same(count, 20000)
end)

-- With 6,000 draws each count is within 5 standard deviations, 145, of 1,000.
td.system("random_is_fair", function()
    local counts = { 0, 0, 0, 0, 0, 0 }
    math.randomseed(1)
    for _ = 1, 3000 do
        local fraction, die, offset = math.random(), math.random(6), math.random(-2, 3)
        assert(fraction >= 0 and fraction < 1)
        counts[die] = counts[die] + 1
        counts[offset + 3] = counts[offset + 3] + 1
    end
    for _, count in ipairs(counts) do
        assert(math.abs(count - 1000) < 145)
    end
    same(math.random(7, 7), 7)
end)
