-- Compares values by their contents, and says where they first differ.
local vm = require "vm"

local MAX_DEPTH, MAX_SHOWN = 100, 8
local PARTS = { "x", "y", "z", "w" }
local COLOUR_PARTS = { "r", "g", "b", "a" }

local compare = {}

---@param value any
---@return any value with a record or collection of the world copied into a table
local function plain(value)
    local kind = vm.kind_of(value)
    if kind and kind.is_reference then
        return require("td").copy(value)
    end
    return value
end

---@param a table
---@param b table
---@return any[] keys of both, numbers first, in an order that does not vary
local function keys_of(a, b)
    local keys = {}
    for key in pairs(a) do
        keys[#keys + 1] = key
    end
    for key in pairs(b) do
        if rawget(a, key) == nil then
            keys[#keys + 1] = key
        end
    end
    table.sort(keys, function(left, right)
        if type(left) ~= type(right) then
            return type(left) < type(right)
        elseif type(left) == "number" then
            return left < right
        end
        return vm.env.tostring(left) < vm.env.tostring(right)
    end)
    return keys
end

---@param key any
---@return boolean
local function is_name(key)
    return type(key) == "string" and string.find(key, "^[%a_][%w_]*$") ~= nil
end

---@param value any
---@param nested? boolean
---@return string
local function show(value, nested)
    value = plain(value)
    if type(value) == "string" then
        return (string.gsub(string.format("%q", value), "\\\n", "\\n"))
    elseif type(value) == "number" then
        return tonumber(tostring(value)) == value and vm.show(value) or string.format("%.17g", value)
    elseif type(value) ~= "table" then
        return vm.env.tostring(value)
    elseif nested and next(value) ~= nil then
        return "{...}"
    end
    local parts = {}
    for i, key in ipairs(keys_of(value, value)) do
        if i > MAX_SHOWN then
            parts[i] = "..."
            break
        end
        local label = key == i and "" or is_name(key) and key .. " = " or "[" .. show(key, true) .. "] = "
        parts[i] = label .. show(value[key], true)
    end
    return "{" .. table.concat(parts, ", ") .. "}"
end

---@param a any
---@param b any
---@param tolerance number
---@return boolean
local function is_close(a, b, tolerance)
    if type(a) == "number" and type(b) == "number" then
        return a == b or math.abs(a - b) <= tolerance
    end
    local kind = vm.kind_of(a)
    if not kind or not kind.is_vector or kind ~= vm.kind_of(b) then
        return rawequal(a, b) or (kind ~= nil and kind == vm.kind_of(b) and a == b)
    end
    local parts = kind.name == "colour" and COLOUR_PARTS or PARTS
    for i = 1, tonumber(string.match(kind.name, "%d")) or 4 do
        if not is_close(a[parts[i]], b[parts[i]], tolerance) then
            return false
        end
    end
    return true
end

---@param actual any
---@param expected any
---@param tolerance number
---@param path string
---@param depth integer
---@return string?
local function difference(actual, expected, tolerance, path, depth)
    actual, expected = plain(actual), plain(expected)
    if is_close(actual, expected, tolerance) then
        return nil
    elseif type(actual) ~= "table" or type(expected) ~= "table" then
        return string.format("%sgot %s; expected %s%s", path == "" and "" or "at " .. path .. ": ",
            show(actual), show(expected), tolerance > 0 and ", give or take " .. show(tolerance) or "")
    elseif depth == MAX_DEPTH then
        return string.format("the tables are nested more than %d deep, or hold themselves", MAX_DEPTH)
    end
    for _, key in ipairs(keys_of(actual, expected)) do
        local below = path .. (is_name(key) and "." .. key or "[" .. show(key, true) .. "]")
        local found = difference(rawget(actual, key), rawget(expected, key), tolerance, below, depth + 1)
        if found then
            return found
        end
    end
end

---@param actual any
---@param expected any
---@param tolerance number for every number, and every part of a vector
---@return string? difference nil if there is none
function compare.difference(actual, expected, tolerance)
    return difference(actual, expected, tolerance, "", 0)
end

return compare
