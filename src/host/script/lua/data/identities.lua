-- References as keys of plain tables: one private reference stands for all that are to the same thing.
--
-- An address or a place only suggests a candidate, which counts if it is equal. So the result does not depend
-- on where memory is, or on when it moved.
local borders = require "guards.borders"
local ffi = require "ffi"
local memory = require "data.memory"
local refusals = require "data.refusals"
local vm = require "vm"

local format, shared, state, tonumber = string.format, memory.shared, vm.state, tonumber
local uintptr = ffi.typeof("uintptr_t")

local identities = {}

--- The keys of one type in the running call of a rule.
---@class tdi.KeyGroup
---@field keys any[]
---@field by_address table
---@field by_place table<string, any> those that move with their entity, which the log does not follow
---@field relocations number when `by_address` was last made
---@field epoch number likewise

---@type table<tdi.TypeInfo, tdi.KeyGroup>
local groups = {}
local call, row, count = -1, -1, 0

--- Each key's number, in the order of first use.
---@type table<any, integer>
local serials = setmetatable({}, { __mode = "k" })

--- By place. The view and tests may keep a table from one call to the next.
---@type table<string, any>
local lasting = setmetatable({}, { __mode = "v" })

---@param info tdi.TypeInfo
---@return tdi.KeyGroup
local function group_of(info)
    if call ~= state.call or row ~= state.row and vm.deterministic then
        groups, call, row = {}, state.call, state.row
        count = vm.deterministic and 0 or count
    end
    groups[info] = groups[info] or { keys = {}, by_address = {}, by_place = {},
        relocations = shared.relocations, epoch = state.epoch }
    return groups[info]
end

---@param ref any
---@param kind table
---@return number|string
local function address_of(ref, kind)
    local address = tonumber(ffi.cast(uintptr, ref.hidden_address)) --[[@as number]]
    return kind.is_part and format("%d %d", address, ref.hidden_extra) or address
end

--- Nil unless it lies in a component or singleton itself.
---@param ref any
---@param kind table
---@return string?
local function place_of(ref, kind)
    if kind.is_cursor or ref.hidden_root <= 0 or ref.hidden_offset < 0 then
        return nil
    end
    return (format("%d %d %d %d %d", kind.info.id, ref.hidden_root, ref.hidden_entity, ref.hidden_offset,
        kind.is_part and ref.hidden_extra or 0))
end

--- Whether a key has become too old depends on when memory moved, so that must not pass for a miss.
---@param key any
---@return boolean
local function is_found(key)
    local kind = key.hidden_kind
    if kind.is_cursor or key.hidden_stamp >= state.epoch or memory.find_again(key, kind.info.id, false) then
        return true
    elseif shared.fault == refusals.TOO_OLD then
        vm.fatal("a reference to %s became a key half a million changes ago, and can no longer be told from "
            .. "others; use an index or an entity as the key", kind.slot.label)
    end
    vm.check()
    return false
end

---@param key any
---@param ref any
---@return any key or else false or nil
local function if_equal(key, ref)
    return key and is_found(key) and key == ref and key
end

---@param group tdi.KeyGroup
local function follow_moves(group)
    borders.end_trace()
    local keys, by_address = {}, {}
    for _, key in ipairs(group.keys) do
        if is_found(key) then
            keys[#keys + 1], by_address[address_of(key, key.hidden_kind)] = key, key
        end
    end
    group.keys, group.by_address = keys, by_address
    group.relocations, group.epoch = shared.relocations, state.epoch
end

--- Whether the key for it may be filed under an address that it has left.
---@param ref any
---@param group tdi.KeyGroup
---@return boolean
local function may_have_moved(ref, group)
    if ref.hidden_root == memory.OVERWRITTEN then
        return group.epoch ~= state.epoch
    end
    return ref.hidden_offset < 0 and group.relocations ~= shared.relocations
end

---@param ref any
---@param place string?
---@param group tdi.KeyGroup
---@return any key
local function add(ref, place, group)
    local key = place and lasting[place]
    if key and key.hidden_stamp < state.call and ffi.istype(key, ref) then
        ffi.copy(key, ref, ffi.sizeof(ref) --[[@as integer]])
    else
        key, count = ffi.typeof(ref)(ref), count + 1
        serials[key] = count
    end
    group.keys[#group.keys + 1] = key
    if place then
        group.by_place[place], lasting[place] = key, not vm.deterministic and key or nil
    end
    return key
end

---@param ref any
---@param kind table
---@return boolean
local function is_singleton(ref, kind)
    return kind.info.role == "singleton" and not kind.is_cursor and ref.hidden_root == kind.info.id
end

--- The `key` of every kind of reference.
---@param ref any
---@return any
function identities.key(ref)
    local kind = ref.hidden_kind
    if is_singleton(ref, kind) then
        return kind.info.handle
    elseif serials[ref] then
        return ref
    end
    kind.address(ref, false)
    local group, address = group_of(kind.info), address_of(ref, kind)
    local key = if_equal(group.by_address[address], ref)
    if key then
        return key
    end
    local place = place_of(ref, kind)
    if place then
        key = if_equal(group.by_place[place], ref)
    elseif not kind.is_cursor and may_have_moved(ref, group) then
        follow_moves(group)
        key = if_equal(group.by_address[address], ref)
    end
    key = key or add(ref, place, group)
    group.by_address[address] = key
    return key
end

--- The `order` of every kind of reference.
---@param key any
---@return string
function identities.order(key)
    local serial = serials[key]
    return serial and format("reference %016d", serial) or "singleton " .. key.hidden_kind.info.name
end

return identities
