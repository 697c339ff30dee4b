-- The text in which a td.any() is stored. Equal values have equal texts, as in
--   {1,2,"done"=true,"home"=vec2(1,2),"prize"=@"Item.potion","quest"={"name"="A \"rat\""}}
local defs = require "data.defs"
local keys = require "data.keys"
local vectors = require "vectors"
local vm = require "vm"

local find, format, match = string.find, string.format, string.match

local any_text = { MAX_DEPTH = 64 }

local VECTOR_SIZES = { vec2 = 2, vec3 = 3, vec4 = 4, quat = 4, colour = 4 }
any_text.VECTOR_SIZES = VECTOR_SIZES

--- Where a table's entries are in the text: first its elements, then the rest in the order of their keys. It
--- is kept as the table's metatable. Until the first edit there is none, or one that has only `length`.
---@class tdi.AnyLayout
---@field length integer the number of elements before the first nil
---@field count integer of entries
---@field size integer of the table's text
---@field keys any[] of the entries after the elements
---@field sizes integer[] of each entry, with the comma or brace after it
---@field parts (tdi.AnyLayout|false)[] of each entry's value
---@field parent tdi.AnyLayout|false
---@field position integer in the parent
---@field last_position integer an entry whose offset is known
---@field last_offset integer

--- Whether it is a table of the value's own, unlike an entry of td.defs.
---@param value any
---@return boolean
local function is_node(value)
    return type(value) == "table" and not defs.texts[value]
end
any_text.is_node = is_node

---@param key any
---@param length integer
---@return boolean
local function is_index(key, length)
    return type(key) == "number" and key >= 1 and key <= length and key == math.floor(key)
end
any_text.is_index = is_index

---@param node table
---@return integer
local function count_elements(node)
    local count = 0
    while type(node[count + 1]) ~= "nil" do
        count = count + 1
    end
    return count
end

--- The number of elements before the first nil.
---@param node table
---@return integer
function any_text.length(node)
    if not getmetatable(node) then
        setmetatable(node, { length = count_elements(node) })
    end
    return getmetatable(node).length
end

---@param layout tdi.AnyLayout
---@param position integer
---@param part tdi.AnyLayout|false that of the entry's value
function any_text.adopt(layout, position, part)
    layout.parts[position] = part
    if part then
        part.parent, part.position = layout, position
    end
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
    local plain = not (find(text, '"', 1, true) or find(text, "\\", 1, true))
    return '"' .. (plain and text or string.gsub(text, '["\\]', "\\%0")) .. '"'
end

---@param value any no table of the value's own
---@return string
local function scalar_text(value)
    if type(value) == "number" then
        return (number_text(value))
    elseif type(value) == "string" then
        return (quoted(value))
    elseif defs.texts[value] then
        return "@" .. quoted(defs.texts[value])
    elseif type(value) == "cdata" then
        local kind, parts = value.hidden_kind, {}
        for i, part in ipairs(kind.parts) do
            parts[i] = number_text(value[part])
        end
        return kind.name .. "(" .. table.concat(parts, ",") .. ")"
    end
    return (tostring(value))
end

---@param node table
---@param lay_out boolean?
---@return string
local function table_text(node, lay_out)
    local length, named = count_elements(node), {}
    for key in next, node do
        if not is_index(key, length) then
            named[key] = true
        end
    end
    local names = next(named) ~= nil and keys.sorted(named, tostring) or named
    local count, entries = length + #names, {}
    local layout = lay_out and { length = length, count = count, size = 0, keys = names, sizes = {},
        parts = {}, parent = false, position = 0, last_position = 1, last_offset = 1 }
    for position = 1, count do
        local key = position <= length and position or names[position - length]
        local value = node[key]
        local text = any_text.encode(value, lay_out)
        entries[position] = position <= length and text or scalar_text(key) .. "=" .. text
        if layout then
            layout.sizes[position] = #entries[position] + 1
            any_text.adopt(layout, position, is_node(value) and getmetatable(value))
        end
    end
    local text = "{" .. table.concat(entries, ",") .. "}"
    if layout then
        layout.size = #text
        setmetatable(node, layout)
    end
    return text
end

---@param value any one that any.lua has accepted
---@param lay_out boolean? whether its tables get new layouts
---@return string
function any_text.encode(value, lay_out)
    return is_node(value) and table_text(value, lay_out) or scalar_text(value)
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
