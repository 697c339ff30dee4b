-- Values to text and back. LuaJIT's own conversions of numbers are exact, and ignore the locale.
local checks = require "library.checks"
local guards = require "guards"
local identity = require "library.identity"
local output = require "output"
local vm = require "vm"

local getmetatable, true_metatable, rawget, select = getmetatable, debug.getmetatable, rawget, select
local tonumber, tostring, type = tonumber, tostring, type
local byte, format, lower, match = string.byte, string.format, string.lower, string.match

local text = {}

---@param value any neither nil, a boolean, a number nor a string
---@return string
local function describe_object(value)
    if vm.kind_of(value) then
        return (tostring(value))
    end
    local describe = getmetatable(value) ~= nil and rawget(true_metatable(value), "__tostring")
    if not describe then
        return identity.names[value] or format("%s: 0x%08x", type(value), identity.number(value))
    end
    local result = describe(value)
    if type(result) ~= "string" and type(result) ~= "number" then
        vm.fail("'__tostring' must return a string, not %s", vm.show(result))
    end
    return (text.tostring(result))
end

---@param value any
---@return string
function text.tostring(value)
    local lua_type = type(value)
    if lua_type == "string" then
        return value
    elseif lua_type == "number" then
        return (tostring(value + 0))
    elseif lua_type == "nil" or lua_type == "boolean" then
        return (tostring(value))
    end
    return (describe_object(value))
end

--- LuaJIT leaves this to strtoul(), whose range depends on the system.
---@param source string
---@param base integer
---@return number?
local function parse_whole(source, base)
    local sign, digits = match(lower(source), "^%s*([-+]?)%f[%w](%w+)%f[%W]%s*$")
    if not digits then
        return nil
    end
    digits = base == 16 and match(digits, "^0x(.+)") or digits
    local total = 0
    for i = 1, #digits do
        local code = byte(digits, i)
        local digit = code >= byte("a") and code - byte("a") + 10 or code - byte("0")
        if digit >= base then
            return nil
        end
        total = total * base + digit
    end
    return sign == "-" and 0 - total or total
end

---@param value any
---@param base? integer
---@return number?
function text.tonumber(value, base)
    if type(value) == "string" then
        checks.spend_bytes(#value)
    end
    base = base == nil and 10 or checks.integer(base, 2, "tonumber")
    if base == 10 then
        return type(value) == "number" and value or type(value) == "string" and tonumber(value) or nil
    elseif base < 2 or base > 36 then
        checks.refuse(2, "tonumber", "base out of range")
    end
    return (parse_whole(checks.text(value, 1, "tonumber"), base))
end

--- An entity may have 16 digits, of which `tostring` keeps 14.
---@param value any
---@return string
local function printed(value)
    local may_be_entity = type(value) == "number" and value >= 1e14 and value < 0x1p53 and value % 1 == 0
    return may_be_entity and format("%.0f", value) or text.tostring(value)
end

---@param ... any
function text.print(...)
    local parts = { ... }
    for i = 1, select("#", ...) do
        parts[i] = printed(parts[i])
    end
    local line = table.concat(parts, "\t")
    -- Dear enough that an endless loop of them is stopped before it has filled the memory.
    guards.spend(10 + math.floor(#line / 8))
    output.line(line)
end

return text
