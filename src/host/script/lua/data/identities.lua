-- References as keys of plain tables: one private reference stands for all that are to the same thing.
--
-- Each key has a tracker, a second reference that is found again whenever memory may have moved. Scripts
-- never see it, since when that happens depends on capacities. An address or a place only suggests a tracker,
-- which counts if it is equal.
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
---@field keys table by tracker
---@field by_address table trackers
---@field by_place table<string, any> those that move with their entity, which the log does not follow
---@field relocations number when `by_address` was last made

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
    groups[info] = groups[info]
        or { keys = {}, by_address = {}, by_place = {}, relocations = shared.relocations }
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

--- Whether a tracker has become too old depends on when memory moved, so that must not pass for a miss.
---@param tracker any
---@return boolean
local function is_found(tracker)
    local kind = tracker.hidden_kind
    if kind.is_cursor or tracker.hidden_stamp >= state.epoch
        or memory.find_again(tracker, kind.info.id, false) then
        return true
    elseif shared.fault == refusals.TOO_OLD then
        vm.fatal("a reference to %s became a key half a million changes ago, and can no longer be told from "
            .. "others; use an index or an entity as the key", kind.slot.label)
    end
    vm.check()
    return false
end

---@param tracker any
---@param ref any
---@return any tracker or else false or nil
local function if_equal(tracker, ref)
    return tracker and is_found(tracker) and tracker == ref and tracker
end

--- Trackers that are found never share an address, so their order does not matter.
---@param group tdi.KeyGroup
local function follow_moves(group)
    borders.end_trace()
    group.by_address, group.relocations = {}, shared.relocations
    for tracker in next, group.keys do
        if is_found(tracker) then
            group.by_address[address_of(tracker, tracker.hidden_kind)] = tracker
        elseif not place_of(tracker, tracker.hidden_kind) then -- a component may be added again
            group.keys[tracker] = nil
        end
    end
end

---@param ref any
---@param place string?
---@param group tdi.KeyGroup
---@return any tracker
local function add(ref, place, group)
    local copy = ffi.typeof(ref)
    local tracker, key = copy(ref), place and lasting[place]
    if key and not group.by_place[place] and ffi.istype(copy, key) then
        ffi.copy(key, ref, ffi.sizeof(ref) --[[@as integer]])
    else
        key, count = copy(ref), count + 1
        serials[key] = count
    end
    group.keys[tracker] = key
    if place then
        group.by_place[place], lasting[place] = tracker, not vm.deterministic and key or nil
    end
    return tracker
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
    if not kind.is_cursor and ref.hidden_root == memory.OVERWRITTEN then
        vm.fail("this reference to %s is to a value that has since been overwritten, so it cannot be a key; "
            .. "get it again", kind.slot.label)
    end
    local group, address = group_of(kind.info), address_of(ref, kind)
    local tracker = if_equal(group.by_address[address], ref)
    if not tracker then
        local place = place_of(ref, kind)
        if place then
            tracker = if_equal(group.by_place[place], ref)
        elseif group.relocations ~= shared.relocations then
            follow_moves(group)
            tracker = if_equal(group.by_address[address], ref)
        end
        tracker = tracker or add(ref, place, group)
        group.by_address[address] = tracker
    end
    return group.keys[tracker]
end

--- The `order` of every kind of reference.
---@param key any
---@return string
function identities.order(key)
    local serial = serials[key]
    return serial and format("reference %016d", serial) or "singleton " .. key.hidden_kind.info.name
end

return identities
