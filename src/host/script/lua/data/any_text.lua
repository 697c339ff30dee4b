-- The text in which a td.any() is stored. Equal values have equal texts, as in
--   {1,2,"done"=true,"home"=vec2(1,2),"prize"=@"Item.potion","quest"={"name"="A \"rat\""}}
local defs = require "data.defs"
local keys = require "data.keys"
local vectors = require "vectors"
local vm = require "vm"

local format, match = string.format, string.match

local any_text = { MAX_DEPTH = 64 }

local VECTOR_SIZES = { vec2 = 2, vec3 = 3, vec4 = 4, quat = 4, colour = 4 }
any_text.VECTOR_SIZES = VECTOR_SIZES

--- The number of elements before the first nil.
---@param node table
---@return integer
function any_text.length(node)
    local count = 0
    while type(node[count + 1]) ~= "nil" do
        count = count + 1
    end
    return count
end

---@param number number
---@return string
local function number_text(number)
    local short = format("%.14g", number + 0)
    return tonumber(short) == number and short or format("%.17g", number)
end

---@param text string
---@return string
local function quoted(text)
    return '"' .. string.gsub(text, '["\\]', "\\%0") .. '"'
end

---@param value any
---@param pieces string[]
local function write(value, pieces)
    local text
    if type(value) == "number" then
        text = number_text(value)
    elseif type(value) == "string" then
        text = quoted(value)
    elseif defs.texts[value] then
        text = "@" .. quoted(defs.texts[value])
    elseif type(value) == "cdata" then
        local kind, parts = value.hidden_kind, {}
        for i, part in ipairs(kind.parts) do
            parts[i] = number_text(value[part])
        end
        text = kind.name .. "(" .. table.concat(parts, ",") .. ")"
    elseif type(value) == "table" then
        local length = any_text.length(value)
        pieces[#pieces + 1] = "{"
        for index = 1, length do
            write(value[index], pieces)
            pieces[#pieces + 1] = ","
        end
        for _, key in ipairs(keys.sorted(value, tostring)) do
            if type(key) ~= "number" or key < 1 or key > length or key ~= math.floor(key) then
                write(key, pieces)
                pieces[#pieces + 1] = "="
                write(value[key], pieces)
                pieces[#pieces + 1] = ","
            end
        end
        if pieces[#pieces] == "," then
            pieces[#pieces] = nil
        end
        text = "}"
    else
        text = tostring(value)
    end
    pieces[#pieces + 1] = text
end

---@param value any one that any.lua has accepted
---@return string
function any_text.encode(value)
    local pieces = {}
    write(value, pieces)
    return (table.concat(pieces))
end

--- The text may come from a save or from C, so it is not trusted.
---@class tdi.AnyReader
---@field text string
---@field at integer
---@field label string

---@param reader tdi.AnyReader
local function damaged(reader)
    vm.fail("%s holds a text that is no value of a td.any(), at byte %d", reader.label, reader.at)
end

--- Passes over what matches, and returns it.
---@param reader tdi.AnyReader
---@param pattern string
---@return string?
local function accept(reader, pattern)
    local found = match(reader.text, pattern, reader.at)
    reader.at = reader.at + (found and #found or 0)
    return found
end

---@param reader tdi.AnyReader
---@return number
local function read_number(reader)
    local number = tonumber(accept(reader, "^[%d.e+-]+") or "")
    if not number or number - number ~= 0 then
        damaged(reader)
    end
    return number + 0
end

---@param reader tdi.AnyReader
---@return string
local function read_string(reader)
    local pieces = {}
    if not accept(reader, '^"') then
        damaged(reader)
    end
    while true do
        pieces[#pieces + 1] = accept(reader, '^[^"\\]*')
        if accept(reader, '^"') then
            return (table.concat(pieces))
        end
        pieces[#pieces + 1] = string.sub(accept(reader, '^\\["\\]') or damaged(reader) or "", 2)
    end
end

local read

---@param reader tdi.AnyReader
---@param depth integer
---@return table
local function read_table(reader, depth)
    local node, count = {}, 0
    while not accept(reader, "^}") do
        local first = read(reader, depth + 1)
        if not accept(reader, "^=") then
            count = count + 1
            node[count] = first
        elseif type(first) == "cdata" or type(first) == "table" and not defs.texts[first] then
            damaged(reader)
        else
            local value = read(reader, depth + 1)
            if type(first) ~= "nil" then
                node[first] = value
            end
        end
        accept(reader, "^,")
    end
    return node
end

--- An entry of td.defs that the game no longer has reads as nil.
---@param reader tdi.AnyReader
---@param depth integer
---@return any
function read(reader, depth)
    if depth > any_text.MAX_DEPTH then
        damaged(reader)
    elseif accept(reader, "^{") then
        return (read_table(reader, depth))
    elseif accept(reader, "^@") then
        return defs.entries[read_string(reader)]
    elseif match(reader.text, '^"', reader.at) then
        return (read_string(reader))
    end
    local word = accept(reader, "^%l%w*")
    if not word then
        return (read_number(reader))
    elseif word == "true" or word == "false" then
        return word == "true"
    elseif word == "nil" then
        return nil
    end
    local parts = {}
    for i = 1, VECTOR_SIZES[word] or 0 do
        parts[i] = accept(reader, i == 1 and "^%(" or "^,") and read_number(reader) or damaged(reader)
    end
    if #parts == 0 or not accept(reader, "^%)") then
        damaged(reader)
    end
    return (vectors[word](unpack(parts)))
end

---@param text string
---@param label string for messages
---@return any
function any_text.decode(text, label)
    local reader = { text = text == "" and "nil" or text, at = 1, label = label }
    local value = read(reader, 0)
    if reader.at <= #text then
        damaged(reader)
    end
    return value
end

return any_text
