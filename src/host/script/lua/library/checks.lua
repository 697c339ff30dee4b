-- Arguments of the library's functions. Each check takes the value, its position and the function's name,
-- converts as Lua does, and costs a trace only its comparisons.
--
-- Throughout the library a result is returned in brackets: LuaJIT blacklists a function that ends in a tail
-- call to a built-in, and can then compile none of its callers.
local guards = require "guards"
local vm = require "vm"

local floor, tobit, tonumber, tostring, type = math.floor, bit.tobit, tonumber, tostring, type
local kind_of, spend = vm.kind_of, guards.spend

local MAX_INTEGER = 2 ^ 31 - 1
local FREE_BYTES, BYTES_A_TURN = 256, 32

local checks = {}

---@param position integer
---@param name string
---@param problem string
local function refuse(position, name, problem)
    vm.fail("bad argument #%d to '%s' (%s)", position, name, problem)
end
checks.refuse = refuse

---@param value any
---@param position integer
---@param name string
---@param expected string
local function refuse_type(value, position, name, expected)
    local kind = kind_of(value)
    refuse(position, name, expected .. " expected, got " .. (kind and kind.name or type(value)))
end
checks.refuse_type = refuse_type

---@param value any
---@param position integer
---@param name string
---@return number
local function number(value, position, name)
    if type(value) == "number" then
        return value
    end
    local converted = type(value) == "string" and tonumber(value)
    if not converted then
        refuse_type(value, position, name, "number")
    end
    return converted --[[@as number]]
end
checks.number = number

--- Rounded towards zero and held within 32 bits, since each CPU has its own way with larger numbers.
---@param value any
---@param position integer
---@param name string
---@return integer
function checks.integer(value, position, name)
    local x = number(value, position, name)
    local whole = tobit(x)
    if whole == x then
        return whole
    elseif x ~= x then
        refuse(position, name, "number has no integer representation")
    elseif x > 0 then
        return x < MAX_INTEGER and floor(x) or MAX_INTEGER
    end
    return x > -MAX_INTEGER and 0 - floor(0 - x) or -MAX_INTEGER
end

---@param value any
---@param position integer
---@param name string
---@return string
function checks.text(value, position, name)
    if type(value) == "string" then
        return value
    elseif type(value) ~= "number" then
        refuse_type(value, position, name, "string")
    end
    return (tostring(value + 0))
end

--- Nil for a plain table, and the kind of a record or collection.
---@param value any
---@param position integer
---@param name string
---@return table?
function checks.table(value, position, name)
    if type(value) == "table" then
        return nil
    end
    local kind = kind_of(value)
    if not kind or kind.lua_type ~= "table" then
        refuse_type(value, position, name, "table")
    end
    return kind
end

--- Counts work on a long string towards the loop limit.
---@param count number
function checks.spend_bytes(count)
    if count > FREE_BYTES then
        spend(floor(count / BYTES_A_TURN))
    end
end

return checks
