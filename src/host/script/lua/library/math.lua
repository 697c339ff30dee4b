-- `math`, with the same bits on every machine. Adding 0 to an argument turns -0 into 0: LuaJIT gives zero
-- either sign, according to the CPU.
local checks = require "library.checks"
local native = require "native"
local random = require "random"
local vm = require "vm"

local number, integer = checks.number, checks.integer
local abs, floor, huge, lesser, greater = math.abs, math.floor, math.huge, math.min, math.max
local select, draw = select, random.double
local atan2, pow, ln = native.td_atan2, native.td_pow, native.td_ln
local fmod, ldexp, exponent_of = native.tdi_lua_fmod, native.tdi_lua_ldexp, native.tdi_lua_exponent
local log2, log10 = native.tdi_lua_log2, native.tdi_lua_log10

local WHOLE = 2 ^ 53

-- These three are exact, and the same compiled and interpreted.
local library = { abs = abs, floor = floor, sqrt = math.sqrt, huge = huge, pi = math.pi }

---@param name string
---@param compute fun(x: number): number
local function add_unary(name, compute)
    local full_name = "math." .. name
    library[name] = vm.compile([[
        local number, compute, name = ...
        return function(x) return (compute(number(x, 1, name) + 0)) end
    ]], full_name, number, compute, full_name)
end

for _, name in ipairs { "sin", "cos", "tan", "asin", "acos", "atan", "exp" } do
    add_unary(name, native["td_" .. name])
end
for _, name in ipairs { "sinh", "cosh", "tanh", "log10" } do
    add_unary(name, native["tdi_lua_" .. name])
end

---@param y number
---@param x number
---@return number
function library.atan2(y, x)
    return (atan2(number(y, 1, "math.atan2") + 0, number(x, 2, "math.atan2") + 0))
end

---@param x number
---@param y number
---@return number
function library.pow(x, y)
    return (pow(number(x, 1, "math.pow") + 0, number(y, 2, "math.pow") + 0))
end

---@param x number
---@param base? number
---@return number
function library.log(x, base)
    x = number(x, 1, "math.log")
    if base == nil then
        return (ln(x))
    end
    base = number(base, 2, "math.log")
    return base == 2 and log2(x) or base == 10 and log10(x) or ln(x) / (ln(base) + 0)
end

---@param x number
---@return number
function library.ceil(x)
    return 0 - floor(0 - number(x, 1, "math.ceil"))
end

---@param x number
---@return number
function library.deg(x)
    return number(x, 1, "math.deg") * 57.29577951308232
end

---@param x number
---@return number
function library.rad(x)
    return number(x, 1, "math.rad") * 0.017453292519943295
end

---@param x number
---@param y number
---@return number
function library.fmod(x, y)
    return (fmod(number(x, 1, "math.fmod"), number(y, 2, "math.fmod")))
end

---@param x number
---@return number whole, number fraction
function library.modf(x)
    x = number(x, 1, "math.modf")
    local whole = x < 0 and 0 - floor(0 - x) or floor(x)
    return whole, abs(x) == huge and 0 or x - whole
end

---@param x number
---@return number mantissa, integer exponent
function library.frexp(x)
    x = number(x, 1, "math.frexp")
    local exponent = exponent_of(x)
    return ldexp(x, 0 - exponent), exponent
end

---@param x number
---@param exponent integer
---@return number
function library.ldexp(x, exponent)
    return (ldexp(number(x, 1, "math.ldexp"), integer(exponent, 2, "math.ldexp")))
end

--- LuaJIT's own min and max need no branch, and differ between machines only on NaN. With one, the earlier
--- value stays, as it does after a comparison.
---@param name string
---@param pick fun(a: number, b: number): number
---@return fun(...: number): number
local function make_extreme(name, pick)
    return vm.compile([[
        local number, select, pick, name = ...
        local function of_two(a, b)
            if a == a and b == b then return (pick(a, b)) end
            return a
        end
        return function(...)
            local count, a, b, c, d = select("#", ...), ...
            local best = number(a, 1, name)
            if count > 1 then best = of_two(best, number(b, 2, name)) end
            if count > 2 then best = of_two(best, number(c, 3, name)) end
            if count > 3 then best = of_two(best, number(d, 4, name)) end
            if count > 4 then
                local all = { ... }
                for i = 5, count do best = of_two(best, number(all[i], i, name)) end
            end
            return best
        end]], name, number, select, pick, name)
end

library.min = make_extreme("math.min", lesser)
library.max = make_extreme("math.max", greater)

--- Every result below `count` comes from equally many of the 2^53 draws; the few left over are drawn again.
---@param count number
---@return number
local function draw_below(count)
    local share = floor(WHOLE / count)
    local result = floor(draw() * WHOLE / share)
    if result < count then
        return result
    end
    return (draw_below(count))
end

---@param low? number
---@param high? number
---@return number
function library.random(low, high)
    if low == nil and high == nil then
        return (draw())
    end
    local position = high == nil and 1 or 2
    low = floor(number(low, 1, "math.random"))
    if high == nil then
        low, high = 1, low
    else
        high = floor(number(high, 2, "math.random"))
    end
    if high < low then
        checks.refuse(position, "math.random", "interval is empty: " .. low + 0 .. " to " .. high + 0)
    end
    local fits = low >= -WHOLE and high <= WHOLE and high - low < WHOLE
    if not fits then
        checks.refuse(position, "math.random", "interval is too large; expected at most 2^53 whole numbers")
    end
    return low + draw_below(high - low + 1)
end

--- The seed is the world's.
---@param seed number
function library.randomseed(seed)
    number(seed, 1, "math.randomseed")
end

return library
