-- The operators that differ between machines, in the interpreter and then on a trace.
local kit = require "kit"
local native = require "native"

local assert_equal, assert_fails = kit.assert_equal, kit.assert_fails

local MINUS_ZERO = -1 / math.huge

local function check(expression, a, b, expected)
    local fn = kit.load("local a, b = ... return " .. expression, kit.new_env())
    for _ = 1, 200 do
        local found = fn(a, b)
        if found ~= expected then
            error(expression .. " gave " .. tostring(found) .. ", not " .. tostring(expected), 2)
        end
    end
end

assert_equal(1 / MINUS_ZERO, -math.huge)
check("a / b", 1, MINUS_ZERO, math.huge)
check("a / (b * -1)", -1, 0, -math.huge)
check("1 / -0", nil, nil, math.huge)
check("1 / (0 * -1)", nil, nil, math.huge)
check("a .. ''", MINUS_ZERO, nil, "0")
check("'<' .. a .. '|' .. -b .. '>'", MINUS_ZERO, 0, "<0|0>")
check("-0 .. ''", nil, nil, "0")
check("a ^ b", MINUS_ZERO, -1, math.huge)

check("a % b", 5.5, 2, 1.5)
check("a % b", -1, 3, 2)
check("a % b", 1, -3, -2)
check("a % b", "7", " 0x4 ", 3)
check("a % b ~= a % b", 1, 0, true)
check("2 ^ 3 ^ 2", nil, nil, 512)
check("-2 ^ 2", nil, nil, -4)
check("2 ^ -1", nil, nil, 0.5)
check("10 ^ 400", nil, nil, math.huge)
check("10 ^ 22 .. ''", nil, nil, "1e+22")
check("a ^ b", "9", "0.5", 3)

-- Every power is the engine's: those that the rewriter or LuaJIT could fold, and the guard's short cuts.
math.randomseed(1)
for _ = 1, 100 do
    local base, exponent = math.random(0, 50), math.random(0, 150)
    local fraction = kit.pick { 2, 0.5, 3, math.random() * 8 - 4 }
    local function run(text)
        return kit.load("return " .. text, {})()
    end
    assert_equal(run(base .. "^" .. exponent), native.td_pow(base, exponent))
    assert_equal(run(string.format("%d.1 ^ %.17g", base, fraction)),
        native.td_pow(tonumber(base .. ".1"), fraction))
end

check("(td.vec2(1, 3) / a).y", 2, nil, 1.5)
check("(a / td.vec2(1, 4)).y", 2, nil, 0.5)
assert_fails(kit.load("\nreturn td.vec2(1, 2) % 2", kit.new_env()), 2, "vec2")
assert_fails(kit.load("\nreturn #td.vec2(1, 2)", kit.new_env()), 2, "vec2")

-- LuaJIT reads a local operand after it has evaluated the other one.
check("(function() local x = 1 return x % (function() x = 7 return 4 end)() end)()", nil, nil, 3)

local TURNS = "(function() local n = 0 for _ = 2, 1, a do n = n + 1 "
    .. "if n == 5 then break end end return n end)()"
check(TURNS, -1, nil, 2)
check(TURNS, 0, nil, 0)
check(TURNS, MINUS_ZERO, nil, 0)
check(TURNS, "-0", nil, 0)
assert_fails(kit.load("for _ = 1, 2, 0 / 0 do end", {}), 1, "'for' step is NaN")

check("#{ 1, nil, 3 }", nil, nil, 1)
check("#{ a, b, 3 }", nil, 2, 0)
check("#a", "four", nil, 4)
