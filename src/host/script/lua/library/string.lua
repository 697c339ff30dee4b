-- `string`. Letters are those of ASCII in every locale.
local checks = require "library.checks"
local patterns = require "library.patterns"
local vm = require "vm"

local byte, char, rep, sub, select = string.byte, string.char, string.rep, string.sub, select
local greater, lesser = math.max, math.min
local integer, check_text, spend_bytes = checks.integer, checks.text, checks.spend_bytes
local max_memory = require("host").max_memory

local library = {
    find = patterns.find,
    format = require "library.format",
    gmatch = patterns.gmatch,
    gsub = patterns.gsub,
    match = patterns.match,
}

for _, name in ipairs { "lower", "upper", "reverse" } do
    library[name] = vm.compile([[
        local check_text, spend_bytes, convert, name = ...
        return function(source)
            source = check_text(source, 1, name)
            spend_bytes(#source)
            return (convert(source))
        end]], "string." .. name, check_text, spend_bytes, string[name], "string." .. name)
end

---@param source string
---@return integer
function library.len(source)
    return #check_text(source, 1, "string.len")
end

--- LuaJIT sees only positions inside the string: a trace that was recorded with an end beyond it takes a
--- negative end for the same case.
---@param source string
---@param first integer
---@param last integer
---@return string
local function slice(source, first, last)
    local length = #source
    first = greater(first < 0 and length + 1 + first or first, 1)
    last = lesser(last < 0 and length + 1 + last or last, length)
    return first <= last and sub(source, first, last) or ""
end

---@param source string
---@param first integer
---@param last? integer
---@return string
function library.sub(source, first, last)
    local part = slice(check_text(source, 1, "string.sub"), integer(first, 2, "string.sub"),
        last == nil and -1 or integer(last, 3, "string.sub"))
    spend_bytes(#part)
    return part
end

---@param ... any
---@return any ...
local function pass(...)
    return ...
end

---@param source string
---@param first? integer
---@param last? integer
---@return integer ...
function library.byte(source, first, last)
    source = check_text(source, 1, "string.byte")
    first = first == nil and 1 or integer(first, 2, "string.byte")
    if last == nil then
        first = first < 0 and #source + 1 + first or first
        if first >= 1 and first <= #source then
            return (byte(source, first))
        end
        return
    end
    local part = slice(source, first, integer(last, 3, "string.byte"))
    spend_bytes(#part * 8)
    return pass(byte(part, 1, #part))
end

---@param value any
---@param position integer
---@return string
local function character(value, position)
    local code = integer(value, position, "string.char")
    if code < 0 or code > 255 then
        checks.refuse(position, "string.char", "invalid value " .. code .. "; expected 0 to 255")
    end
    return (char(code))
end

---@param ... integer
---@return string
function library.char(...)
    local count = select("#", ...)
    if count == 1 then
        return (character(..., 1))
    end
    local codes, parts = { ... }, {}
    for i = 1, count do
        parts[i] = character(codes[i], i)
    end
    return (table.concat(parts))
end

---@param source string
---@param count integer
---@param separator? string
---@return string
function library.rep(source, count, separator)
    source, count = check_text(source, 1, "string.rep"), integer(count, 2, "string.rep")
    separator = separator == nil and "" or check_text(separator, 3, "string.rep")
    local size = #source * count + #separator * (count - 1)
    if count <= 0 or size == 0 then
        return ""
    elseif size > max_memory then
        vm.fatal("out of memory: string.rep would make at least %.0f bytes, and scripts may use %.0f", size,
            max_memory)
    end
    spend_bytes(size)
    return separator == "" and rep(source, count) or rep(source .. separator, count - 1) .. source
end

return library
