-- `bit`. LuaJIT rounds fractions and large numbers one way compiled and another interpreted, so each argument
-- is rounded down and reduced modulo 2^32 first.
local checks = require "library.checks"
local vm = require "vm"

local abs, floor, number = math.abs, math.floor, checks.number
local tohex = bit.tohex

local EXACT, WORD = 2 ^ 51, 2 ^ 32

--- Infinities and NaN count as 0.
---@param value any
---@param position integer
---@param name string
---@return number
local function word(value, position, name)
    local x = floor(number(value, position, name))
    if abs(x) < EXACT then
        return x
    end
    return x - x == 0 and x - floor(x / WORD) * WORD or 0
end

-- Each function has its own code, so that traces take its operation for a constant.
local FORMS = {
    ["function(x) return (operate(word(x, 1, name))) end"] = { "tobit", "bnot", "bswap" },
    ["function(x, count) return (operate(word(x, 1, name), word(count, 2, name))) end"] = {
        "lshift", "rshift", "arshift", "rol", "ror",
    },
    [ [[function(...)
        local count, a, b, c, d = select("#", ...), ...
        local result = operate(word(a, 1, name))
        if count > 1 then result = operate(result, word(b, 2, name)) end
        if count > 2 then result = operate(result, word(c, 3, name)) end
        if count > 3 then result = operate(result, word(d, 4, name)) end
        if count > 4 then
            local all = { ... }
            for i = 5, count do result = operate(result, word(all[i], i, name)) end
        end
        return result
    end]] ] = { "band", "bor", "bxor" },
}

local library = {}

for form, names in pairs(FORMS) do
    for _, name in ipairs(names) do
        local text, full_name = "local word, select, operate, name = ... return " .. form, "bit." .. name
        library[name] = vm.compile(text, full_name, word, select, bit[name], full_name)
    end
end

---@param x number
---@param digits? integer negative for capitals
---@return string
function library.tohex(x, digits)
    digits = digits == nil and 8 or checks.integer(digits, 2, "bit.tohex")
    return (tohex(word(x, 1, "bit.tohex"), digits > 8 and 8 or digits < -8 and -8 or digits))
end

return library
