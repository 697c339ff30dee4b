-- td.any(): a plain value that is stored as text.
--
-- The text is decoded into a tree of tables, which is kept while the text stays the same. A reference to a
-- table in it is a reference to the field, with the table's number in `extra`; 0 is the top. A write changes
-- the tree and the text together (any_edits.lua), so all else in the engine sees an ordinary text.
local access = require "data.access"
local any_edits = require "data.any_edits"
local any_text = require "data.any_text"
local defs = require "data.defs"
local ffi = require "ffi"
local guards = require "guards"
local keys = require "data.keys"
local memory = require "data.memory"
local native = require "native"
local order = require "library.order"
local refusals = require "data.refusals"
local vectors = require "vectors"
local vm = require "vm"

local header_at, is_node, state = memory.header, any_text.is_node, vm.state
local same_bytes = native.tdi_data_same_bytes

local MOST_KEPT = 4096 -- trees and numbered tables, from one row to the next
local COMPARED_BYTES_A_TURN, ENCODED_BYTES_A_TURN = 8192, 8

local any = {}

---@class tdi.AnyTree
---@field bytes any a copy of the text
---@field size integer
---@field room integer in `bytes`
---@field epoch number in which a reference last found the text to be the same
---@field row integer
---@field layout tdi.AnyLayout|false that of the top, from the first edit on
---@field address any of the field, during an edit
---@field top any
---@field nodes table<integer, table> those that scripts have seen
---@field numbers table<table, integer>

--- By the address of the text's bytes, which stays the same when their owner moves.
---@type table<number, tdi.AnyTree>
local trees = {}
local kept, last_number, last_call, last_row = 0, 0, 0, 0

---@param address any
---@return number
local function identity_at(address)
    return (tonumber(ffi.cast("uintptr_t", header_at(address).items))) --[[@as number]]
end

---@param slot tdi.Slot
---@param header any
---@return tdi.AnyTree
local function decode(slot, header)
    local size = header.count
    local bytes = ffi.new("char[?]", size)
    ffi.copy(bytes, header.items, size)
    return { bytes = bytes, size = size, room = size, epoch = -1, row = 0, layout = false, nodes = {},
        numbers = {}, top = any_text.decode(ffi.string(bytes, size), slot.label) }
end

--- A text that a reference points at is only replaced or freed in a new epoch, so within one it is compared
--- once. Fuel is taken as if it were compared each time, since epochs also follow capacities.
---@param slot tdi.Slot
---@param address any
---@param referenced boolean
---@return tdi.AnyTree
local function tree_at(slot, address, referenced)
    -- No script holds a reference from an earlier row, so forgetting is invisible here.
    if state.call ~= last_call or state.row ~= last_row and vm.deterministic then
        last_call, last_row = state.call, state.row
        if kept > MOST_KEPT then
            trees, kept = {}, 0
        end
    end
    local header, identity = header_at(address), identity_at(address)
    local tree, size = trees[identity], header.count
    guards.spend(1 + math.floor(size / COMPARED_BYTES_A_TURN))
    if referenced and tree and tree.epoch == state.epoch and tree.row == state.row then
        return tree
    elseif not (tree and tree.size == size and same_bytes(tree.bytes, header.items, size)) then
        tree = decode(slot, header)
        trees[identity], kept = tree, kept + 1
    end
    if referenced then
        tree.epoch, tree.row = state.epoch, state.row
    end
    return tree
end

---@param value any
---@return string
local function encode(value)
    local text = any_text.encode(value)
    guards.spend(math.floor(#text / ENCODED_BYTES_A_TURN))
    return text
end

---@param place string
---@param number number
local function check_finite(place, number)
    if number - number ~= 0 then
        vm.fail("%s is given %s; expected a finite number", place, vm.show(number))
    end
end

---@param place string
---@param number number
local function check_number(place, number)
    check_finite(place, number)
    if number >= 0x1p52 and number < 0x1p53 and native.tdi_data_queues(vm.handle) then
        vm.fail("%s is given an entity whose spawn has not landed yet, which only a td.entity() field "
            .. "can hold", place)
    end
end

---@param place string
---@param key any
local function refuse_key(place, key)
    vm.fail("%s is given %s as a key; expected a number, string, boolean or entry of td.defs", place,
        vm.show(key))
end

---@param place string
---@param key any
local function check_key(place, key)
    if type(key) == "number" then
        check_number(place, key)
    elseif type(key) ~= "string" and type(key) ~= "boolean" and not defs.texts[key] then
        refuse_key(place, key)
    end
end

--- A copy of a script's value for a tree.
---@param place string
---@param value any
---@param depth integer
---@return any
local function accept(place, value, depth)
    local value_type, kind = type(value), vm.kind_of(value)
    if depth > any_text.MAX_DEPTH then
        vm.fail("%s is given a table that holds itself, or nests more than %d deep", place,
            any_text.MAX_DEPTH)
    elseif value_type == "number" then
        check_number(place, value)
        return value + 0
    elseif kind and kind.plain then
        return (accept(place, kind.plain(value), depth))
    elseif kind and kind.is_vector and any_text.VECTOR_SIZES[kind.name] then
        local parts = {}
        for i, part in ipairs(kind.parts) do
            parts[i] = value[part] + 0
            check_finite(place, parts[i])
        end
        return (vectors[kind.name](unpack(parts)))
    elseif is_node(value) then
        if getmetatable(value) then
            vm.fail("%s is given a table with a metatable, which cannot be stored", place)
        end
        local node = {}
        for _, key in ipairs(keys.sorted(value, vm.show)) do
            guards.spend(1)
            check_key(place, key)
            node[key] = accept(place, value[key], depth + 1)
        end
        return node
    elseif value_type ~= "nil" and value_type ~= "boolean" and value_type ~= "string"
        and value_type ~= "table" then
        vm.fail("%s is given %s; expected a number, string, boolean, vector or entry of td.defs, or a table "
            .. "of those", place, vm.show(value))
    end
    return value
end

---@param address any
---@param value any
---@param slot tdi.Slot
---@param key any
function any.fill(address, value, slot, key)
    local text = encode(accept(refusals.place(slot, key), value, 0))
    if not native.tdi_data_set_text(vm.handle, address, text, #text) then
        vm.raise()
    end
end

---@param value any
---@return any
local function copy_of(value)
    if not is_node(value) then
        return value
    end
    local copy = {}
    guards.note_holes(copy)
    for key, part in next, value do
        guards.spend(1)
        copy[key] = copy_of(part)
    end
    return copy
end

---@param slot tdi.Slot
---@param address any
---@return any
function any.plain(slot, address)
    return (copy_of(tree_at(slot, address, false).top))
end

--- What reading the field gives.
---@param ref any to the top
---@return any
function any.read(ref)
    local top = tree_at(ref.hidden_kind.slot, ref.hidden_address, true).top
    return is_node(top) and ref or top
end

---@param ref any
---@param writing boolean
---@return table node
---@return tdi.AnyTree tree
local function node_of(ref, writing)
    local slot, number = ref.hidden_kind.slot, ref.hidden_extra
    local tree = tree_at(slot, access.address(ref, slot, writing), true)
    local node = number == 0 and tree.top or tree.nodes[number]
    if not is_node(node) then
        refusals.reference(slot, refusals.FORGOTTEN)
    end
    return node, tree
end

--- Takes a tree out of those that are kept, so that an error cannot leave it there half changed.
---@param tree tdi.AnyTree
local function begin_edit(tree)
    trees[identity_at(tree.address)] = nil
end

---@param tree tdi.AnyTree
local function end_edit(tree)
    trees[identity_at(tree.address)] = tree
end

---@param ref any
---@return table node
---@return tdi.AnyTree tree
---@return string place
---@return integer depth of the node's values
local function node_to_edit(ref)
    local slot, node, tree = ref.hidden_kind.slot, node_of(ref, true)
    tree.address = ref.hidden_address
    if not tree.layout then
        begin_edit(tree)
        any_edits.lay_out(tree)
        end_edit(tree)
    end
    local depth = any_edits.depth_of(tree, getmetatable(node))
        or refusals.reference(slot, refusals.OVERWRITTEN)
    return node, tree, slot.label, depth + 1
end

---@param ref any
---@param key any
---@return any
local function index(ref, key)
    local node, tree = node_of(ref, false)
    local value = node[key]
    if not is_node(value) then
        return value
    elseif not tree.numbers[value] then
        last_number, kept = last_number + 1, kept + 1
        tree.numbers[value], tree.nodes[last_number] = last_number, value
    end
    return (ref.hidden_kind.slot.reference(ref.hidden_address, ref.hidden_stamp,
        ref.hidden_root, ref.hidden_entity, ref.hidden_offset, tree.numbers[value]))
end

---@param ref any
---@param key any
---@param value any
local function newindex(ref, key, value)
    local kind = vm.kind_of(value)
    local source = kind and kind.is_part and node_of(value, false)
    local node, tree, place, depth = node_to_edit(ref)
    check_key(place, key)
    if not (source and rawequal(source, node[key])) then
        local copy = accept(place, value, depth)
        begin_edit(tree)
        any_edits.set(tree, node, key, copy)
        end_edit(tree)
    end
end

---@param place string
---@param position any
---@param last integer
local function check_position(place, position, last)
    if not (type(position) == "number" and position >= 1 and position <= last and position % 1 == 0) then
        vm.fail("the index in a table of %s is %s; expected 1 to %d", place, vm.show(position), last)
    end
end

---@param ref any
---@param position integer
---@param value any
local function insert(ref, position, value)
    local node, tree, place, depth = node_to_edit(ref)
    local copy = accept(place, value, depth)
    check_position(place, position, any_text.length(node) + 1)
    begin_edit(tree)
    any_edits.insert(tree, node, position, copy)
    end_edit(tree)
end

---@param ref any
---@param position integer
---@return any
local function remove(ref, position)
    local node, tree, place = node_to_edit(ref)
    check_position(place, position, any_text.length(node))
    local removed = copy_of(node[position])
    begin_edit(tree)
    any_edits.remove(tree, node, position)
    end_edit(tree)
    return removed
end

---@param ref any
---@param from integer[]
local function permute(ref, from)
    local node, tree, place = node_to_edit(ref)
    local old = table.move(node, 1, any_text.length(node), 1, {})
    if #old ~= #from then
        vm.fail("a table of %s changed its length while it was being sorted", place)
    end
    begin_edit(tree)
    for i = 1, #from do
        node[i] = old[from[i]]
    end
    any_edits.rewrite(tree, node)
    end_edit(tree)
end

---@param ref any
---@param key any
---@return any key
---@return any value
local function next_in(ref, key)
    key = order.next(node_of(ref, false), key)
    if type(key) == "nil" then
        return nil
    end
    return key, (index(ref, key))
end

---@param slot tdi.Slot
---@return any ctype
function any.define(slot)
    local kind = access.kind(slot, "table")
    kind.insert, kind.remove, kind.permute, kind.next = insert, remove, permute, next_in
    function kind.pairs(ref)
        return next_in, ref, nil
    end
    function kind.length(ref)
        return (any_text.length((node_of(ref, false))))
    end
    function kind.plain(ref)
        return (copy_of((node_of(ref, false))))
    end
    function kind.format(ref)
        return (encode((node_of(ref, false))))
    end
    function kind.is_part(ref)
        return ref.hidden_extra ~= 0
    end
    return (access.define(kind, memory.MEMBERS .. " double hidden_extra;", function()
        return function(ref, key)
            return rawequal(key, "hidden_kind") and kind or index(ref, key)
        end
    end, function()
        return newindex
    end))
end

return any
