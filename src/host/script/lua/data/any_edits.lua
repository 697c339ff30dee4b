-- Changes a table of a td.any(), and with it only as much of the stored text as differs afterwards.
local any_text = require "data.any_text"
local ffi = require "ffi"
local guards = require "guards"
local keys = require "data.keys"
local native = require "native"
local vm = require "vm"

local floor, getmetatable, move, spend = math.floor, getmetatable, table.move, guards.spend
local splice_text = native.tdi_data_splice_text

-- Fuel follows from the value and the change, never from what happens to be cached.
local TURNS_AN_EDIT, WRITTEN_BYTES_A_TURN, MOVED_BYTES_A_TURN, SHIFTS_A_TURN = 40, 2, 1024, 4

local edits = {}

--- Replaces `removed` bytes at `at` in the stored text and in the tree's copy of it.
---@param tree tdi.AnyTree
---@param at integer from 0
---@param removed integer
---@param text string
local function splice(tree, at, removed, text)
    local size = tree.size - removed + #text
    if size > tree.room then
        local bytes = ffi.new("char[?]", 2 * size)
        ffi.copy(bytes, tree.bytes, tree.size)
        tree.bytes, tree.room = bytes, 2 * size
    end
    if not splice_text(vm.handle, tree.address, tree.bytes, at, removed, text, #text) then
        vm.raise()
    end
    tree.size = size
end

--- Gives every table its layout. A text that came from elsewhere is put in the one form that edits keep.
---@param tree tdi.AnyTree
function edits.lay_out(tree)
    local text = any_text.encode(tree.top, true)
    if #text ~= tree.size or not native.tdi_data_same_bytes(tree.bytes, text, #text) then
        splice(tree, 0, tree.size, text)
    end
    tree.layout = getmetatable(tree.top)
end

--- How deep a table lies, or nil if it is no longer in the tree.
---@param tree tdi.AnyTree
---@param layout tdi.AnyLayout?
---@return integer?
function edits.depth_of(tree, layout)
    local parent = layout and layout.parent
    if not (layout and parent) then
        return layout == tree.layout and 0 or nil
    end
    local depth = parent.parts[layout.position] == layout and edits.depth_of(tree, parent)
    return depth and depth + 1 or nil
end

--- Where an entry starts in its table's text, counted from the last one that was asked for or from an end.
---@param layout tdi.AnyLayout
---@param position integer up to one past the last
---@return integer
local function offset_of(layout, position)
    local sizes, from, offset = layout.sizes, layout.last_position, layout.last_offset
    if position == from then
        return offset
    elseif 2 * position <= from + 1 then
        from, offset = 1, 1
    elseif 2 * position > from + layout.count then
        from, offset = layout.count + 1, layout.size
    end
    for i = from, position - 1 do
        offset = offset + sizes[i]
    end
    for i = position, from - 1 do
        offset = offset - sizes[i]
    end
    layout.last_position, layout.last_offset = position, offset
    return offset
end

--- Notes that a table's text grows, and returns where it starts in the whole.
---@param layout tdi.AnyLayout
---@param growth integer
---@return integer
local function grow(layout, growth)
    local parent, position, size = layout.parent, layout.position, layout.size
    layout.size = size + growth
    if not parent then
        return 0
    end
    local start = offset_of(parent, position) + parent.sizes[position] - 1 - size
    parent.sizes[position] = parent.sizes[position] + growth
    return start + grow(parent, growth)
end

--- Replaces a part of a table's text, which ends an edit.
---@param tree tdi.AnyTree
---@param layout tdi.AnyLayout
---@param at integer
---@param removed integer
---@param text string
local function replace(tree, layout, at, removed, text)
    splice(tree, at + grow(layout, #text - removed), removed, text)
    spend(TURNS_AN_EDIT + floor(#text / WRITTEN_BYTES_A_TURN + tree.size / MOVED_BYTES_A_TURN))
end

--- For a table that has been changed in a way that may touch all its entries.
---@param tree tdi.AnyTree
---@param node table
function edits.rewrite(tree, node)
    local old = getmetatable(node)
    local text = any_text.encode(node, true)
    local layout, parent = getmetatable(node), old.parent
    if parent then
        any_text.adopt(parent, old.position, layout)
    else
        tree.layout = layout
    end
    replace(tree, old, 0, old.size, text)
end

--- Moves the entries from `first` on by one place, up or down.
---@param layout tdi.AnyLayout
---@param first integer
---@param by integer
local function shift(layout, first, by)
    local count, parts = layout.count, layout.parts
    move(layout.sizes, first, count + 1, first + by)
    move(parts, first, count + 1, first + by)
    for position = first + by, count + by do
        if parts[position] then
            parts[position].position = position
        end
    end
    layout.count = count + by
    spend(floor((count + 1 - first) / SHIFTS_A_TURN))
end

--- Notes what an entry now holds, and returns its text.
---@param layout tdi.AnyLayout
---@param position integer
---@param value any
---@return string
local function describe(layout, position, value)
    local text = any_text.encode(value, true)
    if position > layout.length then
        text = any_text.encode(layout.keys[position - layout.length]) .. "=" .. text
    end
    layout.sizes[position] = #text + 1
    any_text.adopt(layout, position, any_text.is_node(value) and getmetatable(value))
    return text
end

--- The layout has the new entry's key, or its new length, already.
---@param tree tdi.AnyTree
---@param layout tdi.AnyLayout
---@param position integer
---@param value any
local function add_entry(tree, layout, position, value)
    local at = offset_of(layout, position)
    shift(layout, position, 1)
    local text = describe(layout, position, value)
    if position < layout.count then
        text = text .. ","
    elseif position > 1 then
        at, text = at - 1, "," .. text
    end
    replace(tree, layout, at, 0, text)
end

---@param tree tdi.AnyTree
---@param layout tdi.AnyLayout
---@param position integer
local function drop_entry(tree, layout, position)
    local at, size = offset_of(layout, position), layout.sizes[position]
    if layout.count == 1 then
        size = size - 1
    elseif position == layout.count then
        at = at - 1
    end
    shift(layout, position + 1, -1)
    replace(tree, layout, at, size, "")
end

--- table.insert, at a position from 1 to one past the length.
---@param tree tdi.AnyTree
---@param node table
---@param position integer
---@param value any
function edits.insert(tree, node, position, value)
    local layout = getmetatable(node)
    local length = layout.length
    move(node, position, length, position + 1)
    node[position] = value
    if type(value) == "nil" or type(node[length + 2]) ~= "nil" then -- a hole is made or closed
        edits.rewrite(tree, node)
    else
        layout.length = length + 1
        add_entry(tree, layout, position, value)
    end
end

--- table.remove, at a position from 1 to the length.
---@param tree tdi.AnyTree
---@param node table
---@param position integer
function edits.remove(tree, node, position)
    local layout = getmetatable(node)
    move(node, position + 1, layout.length + 1, position)
    layout.length = layout.length - 1
    drop_entry(tree, layout, position)
end

--- `node[key] = value`
---@param tree tdi.AnyTree
---@param node table
---@param key any
---@param value any
function edits.set(tree, node, key, value)
    local layout = getmetatable(node)
    local length, names, had, has = layout.length, layout.keys, type(node[key]) ~= "nil", type(value) ~= "nil"
    if not (had or has) then
        return
    elseif key == length + 1 then
        edits.insert(tree, node, key, value)
        return
    elseif key == length and length > 0 and not has then
        edits.remove(tree, node, key)
        return
    end
    node[key] = value
    local named = layout.count - length
    local position = any_text.is_index(key, length) and key or length + keys.position(names, named, key)
    if had and has then
        local at, size = offset_of(layout, position), layout.sizes[position]
        replace(tree, layout, at, size - 1, describe(layout, position, value))
    elseif has then
        move(names, position - length, named, position - length + 1)
        names[position - length] = key
        add_entry(tree, layout, position, value)
    elseif position > length then
        move(names, position - length + 1, named + 1, position - length)
        drop_entry(tree, layout, position)
    else -- the elements after a hole are written with their keys
        edits.rewrite(tree, node)
    end
end

return edits
