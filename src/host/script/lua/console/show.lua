-- Values as the console shows them, and as Lua that makes them again.
local ffi = require "ffi"
local native = require "native"
local td = require "td"
local vm = require "vm"

local concat, find, format, gsub = table.concat, string.find, string.format, string.gsub

local MOST_ITEMS, MOST_DEPTH, MOST_VALUES, LONGEST_TEXT, ROW_WIDTH = 50, 5, 1000, 2000, 90
local MOST_KEPT_BYTES, MOST_KEPT_DEPTH = 2 ^ 16, 30
local ESCAPES = { ["\n"] = "\\n", ["\t"] = "\\t", ['"'] = '\\"', ["\\"] = "\\\\" }
local PARTS = { vec2 = "xy", vec3 = "xyz", vec4 = "xyzw", quat = "xyzw", colour = "rgba" }

local show = {}

local digits = ffi.new("char[32]")

---@param character string
---@return string
local function escape(character)
    return ESCAPES[character] or format("\\x%02x", string.byte(character))
end

---@param text string
---@return string
local function quote(text)
    return '"' .. gsub(text, '[%c"\\]', escape) .. '"'
end

--- The shortest text that reads back exactly.
---@param number number
---@return string
local function exact(number)
    return ffi.string(native.tdi_format_f64(number, digits))
end

--- An entity is a number in Lua, and is shown with the name that the rest of the console has for it.
---@param number number
---@return string
local function show_number(number)
    if number >= 2 ^ 32 and number < 2 ^ 52 and number % 1 == 0 and td.alive(number) then
        return format("%.0f (#%d.%d)", number, number % 2 ^ 32, math.floor(number / 2 ^ 32))
    end
    return exact(number)
end

---@type fun(value: any, depth: integer, state: table): string
local show_value

---@param source table
---@param depth integer
---@param state { left: integer, open: table<table, boolean> }
---@return string
local function show_table(source, depth, state)
    if state.open[source] or depth > MOST_DEPTH and next(source) ~= nil then
        return "{...}"
    end
    state.open[source] = true
    local items, count = {}, 0
    for key, value in vm.env.next, source do
        count = count + 1
        if count <= MOST_ITEMS and state.left > 0 then
            local label = rawequal(key, count) and ""
                or type(key) == "string" and find(key, "^[%a_][%w_]*$") and key .. " = "
                or "[" .. show_value(key, MOST_DEPTH + 1, state) .. "] = "
            items[count] = label .. show_value(value, depth + 1, state)
        end
    end
    state.open[source] = nil
    items[#items + 1] = count > #items and format("and %d more", count - #items) or nil
    local row = concat(items, ", ")
    if #row <= ROW_WIDTH or not find(row, "[={]") then
        return "{" .. row .. "}"
    end
    local indent = "\n" .. string.rep("  ", depth)
    return "{" .. indent .. concat(items, "," .. indent) .. string.sub(indent, 1, -3) .. "}"
end

function show_value(value, depth, state)
    state.left = state.left - 1
    local kind = vm.kind_of(value)
    value = kind and kind.is_reference and td.copy(value) or value
    if type(value) == "string" then
        return quote(string.sub(value, 1, LONGEST_TEXT)) .. (#value > LONGEST_TEXT and "..." or "")
    elseif type(value) == "number" then
        return show_number(value)
    elseif type(value) == "table" and not rawget(debug.getmetatable(value) or {}, "__tostring") then
        return show_table(value, depth, state)
    end
    return (gsub(vm.env.tostring(value), "%c", escape))
end

--- Readable, and cut where it is long or deep.
---@param value any
---@return string
function show.value(value)
    return show_value(value, 1, { left = MOST_VALUES, open = {} })
end

---@param number number
---@return string
local function number_source(number)
    return number ~= number and "0/0" or math.abs(number) == math.huge and (number > 0 and "1/0" or "-1/0")
        or exact(number)
end

---@param value any
---@param depth integer
---@param budget { bytes: integer }
---@return string?
local function source_of(value, depth, budget)
    local kind, parts = vm.kind_of(value), {}
    budget.bytes = budget.bytes - (type(value) == "string" and #value or 0) - 8
    if budget.bytes < 0 or depth > MOST_KEPT_DEPTH then
        return nil
    elseif type(value) == "string" then
        return quote(value)
    elseif type(value) == "number" then
        return number_source(value)
    elseif type(value) == "boolean" then
        return tostring(value)
    elseif kind and kind.is_vector and PARTS[kind.name] then
        for part in string.gmatch(PARTS[kind.name], ".") do
            parts[#parts + 1] = number_source(value[part])
        end
        return format("td.%s(%s)", kind.name, concat(parts, ","))
    elseif type(value) ~= "table" or debug.getmetatable(value) then
        return nil
    end
    for key, item in next, value do
        local left, right = source_of(key, depth + 1, budget), source_of(item, depth + 1, budget)
        if not left or not right then
            return nil
        end
        parts[#parts + 1] = "[" .. left .. "]=" .. right
    end
    return "{" .. concat(parts, ",") .. "}"
end

--- An expression for plain data of a modest size; nil for anything else.
---@param value any
---@return string?
function show.source(value)
    return source_of(value, 1, { bytes = MOST_KEPT_BYTES })
end

return show
