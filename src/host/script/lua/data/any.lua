-- td.any(): a plain value that is stored as text.
--
-- The text is decoded into a tree of tables, which is kept while the text stays the same. A reference to a
-- table in it is a reference to the field, with the table's number in `extra`; 0 is the top. A write changes
-- the tree and encodes all of it again.
local access = require "data.access"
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

local header_at, state = memory.header, vm.state

local MOST_KEPT = 4096 -- trees and numbered tables, from one row to the next
local BYTES_A_TURN = 64

local any = {}

---@class tdi.AnyTree
---@field text string?
---@field top any
---@field nodes table<integer, table> those that scripts have seen
---@field numbers table<table, integer>

--- By the address of the text's bytes, which stays the same when their owner moves.
---@type table<number, tdi.AnyTree>
local trees = {}
local kept, last_number, last_call, last_row = 0, 0, 0, 0

---@param value any
---@return boolean
local function is_node(value)
    return type(value) == "table" and not defs.texts[value]
end

---@param address any
---@return string text
---@return number identity
local function text_at(address)
    local text = header_at(address)
    return ffi.string(text.items, text.count), tonumber(ffi.cast("uintptr_t", text.items)) --[[@as number]]
end

---@param slot tdi.Slot
---@param address any
---@return tdi.AnyTree
local function tree_at(slot, address)
    -- No script holds a reference from an earlier row, so forgetting is invisible here.
    if state.call ~= last_call or state.row ~= last_row and vm.deterministic then
        last_call, last_row = state.call, state.row
        if kept > MOST_KEPT then
            trees, kept = {}, 0
        end
    end
    local text, identity = text_at(address)
    guards.spend(math.floor(#text / (16 * BYTES_A_TURN)))
    local tree = trees[identity]
    if not tree or tree.text ~= text then
        tree = { text = text, top = any_text.decode(text, slot.label), nodes = {}, numbers = {} }
        trees[identity], kept = tree, kept + 1
    end
    return tree
end

---@param address any
---@param value any
---@return string text
local function store(address, value)
    local text = any_text.encode(value)
    guards.spend(math.floor(#text / BYTES_A_TURN))
    if not native.tdi_data_set_text(vm.handle, address, text, #text) then
        vm.raise()
    end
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
        for _, key in ipairs(keys.sorted(value, function(key)
            return vm.show(key)
        end)) do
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
    store(address, accept(refusals.place(slot, key), value, 0))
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
    return (copy_of(tree_at(slot, address).top))
end

--- What reading the field gives.
---@param ref any to the top
---@return any
function any.read(ref)
    local top = tree_at(ref.hidden_kind.slot, ref.hidden_address).top
    return is_node(top) and ref or top
end

---@param ref any
---@param writing boolean
---@return table node
---@return tdi.AnyTree tree
local function node_of(ref, writing)
    local slot, number = ref.hidden_kind.slot, ref.hidden_extra
    local tree = tree_at(slot, access.address(ref, slot, writing))
    local node = number == 0 and tree.top or tree.nodes[number]
    if not is_node(node) then
        refusals.reference(slot, refusals.FORGOTTEN)
    end
    return node, tree
end

--- How deep a table lies, or nil if it is no longer in the tree.
---@param within any
---@param node table
---@return integer?
local function depth_of(within, node)
    if rawequal(within, node) then
        return 0
    end
    for _, part in next, is_node(within) and within or {} do
        local depth = depth_of(part, node)
        if depth then
            return depth + 1
        end
    end
end

--- Stores the tree after `edit` has changed a table. That may raise an error only before it changes anything.
---@param ref any
---@param edit fun(node: table, place: string, depth: integer): any
---@return any result of `edit`
local function change(ref, edit)
    local slot, node, tree = ref.hidden_kind.slot, node_of(ref, true)
    local depth = depth_of(tree.top, node) or refusals.reference(slot, refusals.OVERWRITTEN)
    local result, address = edit(node, slot.label, depth + 1), ref.hidden_address
    trees[select(2, text_at(address))] = nil
    tree.text = store(address, tree.top)
    trees[select(2, text_at(address))] = tree
    return result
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
    change(ref, function(node, place, depth)
        check_key(place, key)
        if not (source and rawequal(source, node[key])) then
            node[key] = accept(place, value, depth)
        end
    end)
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
    change(ref, function(node, place, depth)
        local count, copy = any_text.length(node), accept(place, value, depth)
        check_position(place, position, count + 1)
        table.move(node, position, count, position + 1)
        node[position] = copy
    end)
end

---@param ref any
---@param position integer
---@return any
local function remove(ref, position)
    return (change(ref, function(node, place)
        local count, removed = any_text.length(node), copy_of(node[position])
        check_position(place, position, count)
        table.move(node, position + 1, count + 1, position)
        return removed
    end))
end

---@param ref any
---@param from integer[]
local function permute(ref, from)
    change(ref, function(node, place)
        local old = table.move(node, 1, any_text.length(node), 1, {})
        if #old ~= #from then
            vm.fail("a table of %s changed its length while it was being sorted", place)
        end
        for i = 1, #from do
            node[i] = old[from[i]]
        end
    end)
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
        return (any_text.encode((node_of(ref, false))))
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
