-- Arithmetic that gives the same bits on every machine. The sign of a zero differs between CPUs, so adding 0
-- removes it wherever it would show.
--
-- Operands that are not for these functions are held for the script, which then applies its own operator.
local borders = require "guards.borders"
local native = require "native"
local vm = require "vm"

local floor, sqrt, tonumber, type = math.floor, math.sqrt, tonumber, type
local table_length, td_pow = borders.length, native.td_pow

local operators = {}

local held_left, held_right

---@param side 1|2
---@return any
function operators.held(side)
    if side == 1 then
        return held_left
    end
    return held_right
end

--- A divisor, or an operand of `..`.
---@param value any
---@return any
function operators.plain(value)
    if type(value) == "number" then
        return value + 0
    elseif not value then
        held_right = value
    end
    return value
end

---@param value any
---@return number?
local function as_number(value)
    if type(value) == "string" then
        return (tonumber(value))
    end
    return type(value) == "number" and value or nil
end

--- Both as numbers, or else nothing, and then they are held.
---@param a any
---@param b any
---@return number?, number?
local function coerce(a, b)
    local x, y = as_number(a), as_number(b)
    if x and y then
        return x, y
    end
    held_left, held_right = a, b
    return nil, nil
end

---@param a any
---@param b any
---@param swapped boolean? whether the right operand comes first
---@return number?
function operators.modulo(a, b, swapped)
    if swapped then
        a, b = b, a
    end
    if type(a) ~= "number" or type(b) ~= "number" then
        a, b = coerce(a, b)
    end
    return a and a - floor(a / (b + 0)) * b
end

--- The two short cuts are those of td_pow().
---@param base number
---@param exponent number
---@return number
local function pow(base, exponent)
    if exponent == 2 then
        return base * base
    elseif exponent == 0.5 and base > 0 then
        return (sqrt(base))
    end
    return (td_pow(base + 0, exponent))
end

---@param a any
---@param b any
---@param swapped boolean? whether the right operand comes first
---@return number?
function operators.power(a, b, swapped)
    if swapped then
        a, b = b, a
    end
    if type(a) ~= "number" or type(b) ~= "number" then
        a, b = coerce(a, b)
    end
    return a and (pow(a, b))
end

--- The start, limit or step of a numeric `for`. The step's sign bit is the loop's direction.
---@param value any
---@param part string
---@return any
function operators.step(value, part)
    local step = as_number(value)
    if step ~= step then
        vm.fail("'for' %s is NaN", part)
    end
    return step and step + 0 or value
end

---@param value any
---@return integer?
function operators.length(value)
    local lua_type = type(value)
    if lua_type == "table" then
        return (table_length(value))
    elseif lua_type == "string" then
        return #value
    elseif lua_type == "cdata" or lua_type == "userdata" then
        local length = value.hidden_kind.length
        return length and (length(value)) or #value
    end
    held_right = value
    return nil
end

return operators
