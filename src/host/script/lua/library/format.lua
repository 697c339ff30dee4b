-- `string.format`. Each argument is first brought into the range where LuaJIT treats it alike everywhere.
local checks = require "library.checks"
local text = require "library.text"
local vm = require "vm"

local floor, select = math.floor, select
local find, format, sub = string.find, string.format, string.sub
local number, spend_bytes, check_text = checks.number, checks.spend_bytes, checks.text

local NAME = "string.format"
local MOST_COMPILED, MOST_REMEMBERED = 24, 1000

---@param limit number
---@return fun(value: any, position: integer): number
local function whole_below(limit)
    return function(value, position)
        local x = number(value, position, NAME)
        local fits = x >= -2 ^ 63 and x < limit
        if not fits then
            checks.refuse(position, NAME, "number has no integer representation: " .. x)
        end
        return x < 0 and 0 - floor(0 - x) or floor(x)
    end
end

--- By one letter for each class of conversion.
---@type table<string, fun(value: any, position: integer): any>
local converters = {
    d = whole_below(2 ^ 63),
    x = whole_below(2 ^ 64),
    s = text.tostring,
    c = function(value, position)
        return (bit.band(checks.integer(value, position, NAME), 255))
    end,
    f = function(value, position)
        return number(value, position, NAME) + 0
    end,
}

local CLASSES = {
    d = "d", i = "d", o = "x", u = "x", x = "x", X = "x", c = "c", s = "s", q = "s",
    a = "f", A = "f", e = "f", E = "f", f = "f", F = "f", g = "f", G = "f",
}

--- The classes of a format's conversions, such as "dsf".
---@param pattern string
---@return string
local function signature_of(pattern)
    local classes, start = {}, find(pattern, "%", 1, true)
    while start do
        local _, stop, letter = find(pattern, "^[-+ #0]*%d?%d?%.?%d?%d?(.?)", start + 1)
        if letter == "p" then
            vm.fail("string.format has no '%p', since addresses differ from run to run; use '%s'")
        elseif CLASSES[letter] then
            classes[#classes + 1] = CLASSES[letter]
        elseif letter ~= "%" or stop ~= start + 1 then
            vm.fail("invalid option '%s' to 'string.format'; write '%%%%' for a per cent sign",
                sub(pattern, start, stop))
        end
        start = find(pattern, "%", stop + 1, true)
    end
    return (table.concat(classes))
end

---@alias tdi.Formatter { count: integer, run: fun(pattern: string, ...: any): string }

---@param signature string
---@return fun(pattern: string, ...: any): string
local function compile(signature)
    if #signature > MOST_COMPILED then
        return function(pattern, ...)
            local values = { ... }
            for i = 1, #signature do
                values[i] = converters[sub(signature, i, i)](values[i], i + 1)
            end
            return (format(pattern, unpack(values, 1, #signature)))
        end
    end
    local parameters, arguments = "pattern", "pattern"
    for i = 1, #signature do
        parameters = parameters .. ", a" .. i
        arguments = arguments .. format(", (%s(a%d, %d))", sub(signature, i, i), i, i + 1)
    end
    local source = "local format, d, x, s, c, f = ... return function(%s) return (format(%s)) end"
    return (vm.compile(format(source, parameters, arguments), NAME, format, converters.d, converters.x,
        converters.s, converters.c, converters.f))
end

---@type table<string, tdi.Formatter>, table<string, tdi.Formatter>
local by_pattern, by_signature = {}, setmetatable({}, { __mode = "v" })
local remembered = 0

---@param pattern string
---@return tdi.Formatter
local function prepare(pattern)
    local signature = signature_of(pattern)
    local formatter = by_signature[signature] or { count = #signature, run = compile(signature) }
    if remembered == MOST_REMEMBERED then
        by_pattern, remembered = {}, 0
    end
    by_signature[signature] = formatter
    if #pattern < 1000 then
        by_pattern[pattern], remembered = formatter, remembered + 1
    end
    return formatter
end

---@param pattern string
---@param ... any
---@return string
return function(pattern, ...)
    pattern = check_text(pattern, 1, NAME)
    local formatter = by_pattern[pattern] or prepare(pattern)
    if select("#", ...) < formatter.count then
        checks.refuse(select("#", ...) + 2, NAME, "no value")
    end
    local result = formatter.run(pattern, ...)
    spend_bytes(#result)
    return result
end
