-- What records and collections share: their ctypes, and the code that reads and writes one of their parts.
local ffi = require "ffi"
local identities = require "data.identities"
local memory = require "data.memory"
local scalars = require "data.scalars"
local values = require "data.values"
local vm = require "vm"

local format, kind_of, state = string.format, vm.kind_of, vm.state

local access = {}

--- What generated code knows of the reference `r` that it is given.
---@class tdi.Flavour
---@field members string of its struct
---@field to_read string statements that make its address good for reading
---@field to_write string
---@field stamp string that of a reference to a part
---@field owner string its `root` and `entity`
---@field offset string its own offset

---@type tdi.Flavour
access.STAMPED = {
    members = memory.MEMBERS,
    to_read = "if r.hidden_stamp < $state.epoch then $find_to_read(r, @slot) end ",
    to_write = "if r.hidden_stamp ~= $state.epoch then $find_to_write(r, @slot) end ",
    stamp = "r.hidden_stamp",
    owner = "r.hidden_root, r.hidden_entity",
    offset = "r.hidden_offset",
}

--- Statements that return the part at `a + offset`.
---@param unit tdi.Unit
---@param slot tdi.Slot
---@param offset integer
---@param members string those of a reference to it, from `stamp` to `offset`
---@return string
function access.read(unit, slot, offset, members)
    local info = slot.info
    if not info.referenced then
        return scalars.read(unit, slot, offset)
    elseif info.kind == "optional" then
        return format("if a[%d] == 0 then return nil end ", offset + info.element.size)
            .. access.read(unit, slot.element, offset, members)
    end
    local reference = format("%s(a + %d, %s)", unit:constant(slot.reference), offset, members)
    return format("return (%s(%s))", info.kind == "any" and unit:constant(require("data.any").read) or "",
        reference)
end

--- Statements that check `v` and assign it to the part at `a + offset`.
---@param unit tdi.Unit
---@param slot tdi.Slot
---@param offset integer
---@param find string statements that declare `a`
---@param key string for messages
---@param place string `root`, `entity` and `offset` of a reference to the part
---@return string
function access.write(unit, slot, offset, find, key, place)
    local name = unit:seldom(slot)
    if slot.info.referenced then
        return find .. format("$overwrite(%s, a + %d, v, %s, %s) ", name, offset, key, place)
    end
    local check = scalars.check(unit, slot, format("$refusals.value(%s, v, %s, %s)", name, key, place))
    return scalars.LOCALS .. check .. find .. scalars.put(slot, offset)
end

--- The address of a reference with a stamp.
---@param ref any
---@param slot tdi.Slot
---@param writing boolean
---@return any
function access.address(ref, slot, writing)
    if writing then
        if ref.hidden_stamp ~= state.epoch then
            memory.find_to_write(ref, slot)
        end
    elseif ref.hidden_stamp < state.epoch then
        memory.find_to_read(ref, slot)
    end
    return ref.hidden_address
end

--- A kind that refuses what only some references can do. Besides what the scripts' library asks for, it has
--- `info`, `slot`, `address(ref, writing)`, `plain(ref)` and `format(ref)`.
---@param slot tdi.Slot
---@param name string
---@return table
function access.kind(slot, name)
    local kind = { name = name, lua_type = "table", is_reference = true, info = slot.info, slot = slot }
    function kind.address(ref, writing)
        return (access.address(ref, slot, writing))
    end
    function kind.plain(ref)
        return (values.plain_at(slot, kind.address(ref, false)))
    end
    function kind.format(ref)
        if slot.info.private_offset then -- a copy has the default there, which is easy to leave out
            return (string.gsub(values.format_value(slot, ref), "^{__progress: %b{},? ?", "{"))
        end
        return (values.format(slot.info, kind.address(ref, false)))
    end
    function kind.insert()
        vm.fail("%s is no list, so it cannot be inserted into or removed from; assign to it instead",
            slot.label)
    end
    function kind.permute()
        vm.fail("%s is no list, so it cannot be sorted", slot.label)
    end
    kind.remove, kind.key, kind.order = kind.insert, identities.key, identities.order
    return kind
end

--- False where using it would be an error.
---@param ref any
---@param kind table
---@return boolean
local function is_usable(ref, kind)
    local usable = kind.is_cursor or ref.hidden_stamp >= state.epoch
        or memory.find_again(ref, kind.info.id, false)
    vm.check()
    return usable
end

--- References are equal if they are to the same thing, as tables are.
---@param a any
---@param b any
---@return boolean
local function equal(a, b)
    local kind, other = kind_of(a), kind_of(b)
    if not (kind and other and kind.is_reference and kind.info == other.info) then
        return false
    end
    return is_usable(a, kind) and is_usable(b, other) and a.hidden_address == b.hidden_address
        and not (kind.is_part and a.hidden_extra ~= b.hidden_extra)
end

---@param a any
---@param b any
local function refuse_operator(a, b)
    local kind = kind_of(a)
    kind = kind and kind.is_reference and kind or kind_of(b) --[[@as table]]
    vm.fail("a %s of %s cannot be called, joined or used in arithmetic", kind.name, kind.slot.label)
end

---@param a any
---@param b any
local function refuse_order(a, b)
    local kind = kind_of(a)
    kind = kind and kind.is_reference and kind or kind_of(b) --[[@as table]]
    vm.fail("a %s of %s has no order; compare its parts, as in table.sort(list, function(a, b) return "
        .. "a.hp < b.hp end)", kind.name, kind.slot.label)
end

local OPERATORS = { "__add", "__sub", "__mul", "__div", "__mod", "__pow", "__unm", "__concat", "__call" }

---@type table<string, boolean>
local tags = {}

--- Makes a ctype. Its `__index` and `__newindex` are made when they are first used.
---@param kind table
---@param members string
---@param make_index fun(): function
---@param make_newindex fun(): function
---@return any ctype
function access.define(kind, members, make_index, make_newindex)
    local tag = "td_" .. string.gsub(kind.slot.label, "%W", "_") .. "_reference"
    while tags[tag] do
        tag = tag .. "_"
    end
    tags[tag] = true
    ffi.cdef("struct " .. tag .. " { " .. members .. " };")

    -- LuaJIT takes metamethods to be constant, so the first ones stay right after they have been replaced.
    local meta, index, newindex = { __eq = equal, __len = kind.length, __tostring = kind.format }, nil, nil
    function meta.__index(ref, key)
        if rawequal(key, "hidden_kind") then
            return kind
        end
        index = index or make_index()
        meta.__index = index
        return (index(ref, key))
    end
    function meta.__newindex(ref, key, value)
        newindex = newindex or make_newindex()
        meta.__newindex = newindex
        newindex(ref, key, value)
    end
    for _, operator in ipairs(OPERATORS) do
        meta[operator] = refuse_operator
    end
    meta.__lt, meta.__le = refuse_order, refuse_order
    return (ffi.metatype("struct " .. tag, meta))
end

--- Runs generated code in which `@kind` and `@slot` are those of the reference.
---@param unit tdi.Unit
---@param kind table
---@param text string
---@return function
function access.run(unit, kind, text)
    local names = { ["@kind"] = unit:constant(kind), ["@slot"] = unit:constant(kind.slot) }
    return (unit:run(string.gsub(text, "@%l+", names), kind.slot.label))
end

return access
