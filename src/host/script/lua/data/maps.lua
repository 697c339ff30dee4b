-- References to sets and maps.
local access = require "data.access"
local code = require "data.code"
local ffi = require "ffi"
local guards = require "guards"
local memory = require "data.memory"
local native = require "native"
local new_table = require "table.new"
local refusals = require "data.refusals"
local scalars = require "data.scalars"
local values = require "data.values"
local vm = require "vm"

local cast, format, type = ffi.cast, string.format, type
local handle, shared, state, header_at = vm.handle, memory.shared, vm.state, memory.header
local put, visit = native.tdi_data_put, native.tdi_data_next

local maps = {}

code.helpers.key_buffer = cast("uint8_t *", shared.scalar)

--- As in a table, what cannot be a key is just not there. But a wrong name of an enum, or path, is a mistake.
---@param slot tdi.Slot
---@param key any
---@param storing boolean
function code.helpers.no_key(slot, key, storing)
    if storing or (slot.info.kind == "enum" or slot.info.kind == "asset") and type(key) == "string" then
        refusals.value(slot, key)
    end
end

--- A function from a script's key to its address, for one call of a native; nil for one that is not there.
---@param slot tdi.Slot of the key
---@return fun(key: any, storing: boolean): any
function maps.make_key_of(slot)
    if slot.info.referenced then
        return function(key, storing)
            return (storing or type(key) == "table" or vm.kind_of(key)) and values.build(slot, key) or nil
        end
    end
    local unit = code.unit()
    local check = scalars.check(unit, slot, format("$no_key(%s, v, storing) return nil", unit:seldom(slot)))
    local store = slot.info.kind ~= "text" and scalars.put(slot, 0)
        or "local text = $cast($tdi_TextKey_at, a) text.chars, text.count, text.type = x, #x, 0 "
    return (unit:run("return function(v, storing) local a = $key_buffer " .. scalars.LOCALS .. check .. store
        .. "return a end", "key"))
end

--- Adds the key if it is new.
---@param address any of the set or map
---@param slot tdi.Slot of it
---@param key any
---@return any address of its value
function maps.put(address, slot, key)
    local value = put(handle, slot.info.id, address, slot.key.key_of(key, true))
    if value == nil then
        vm.check()
        vm.fail("%s is an entity whose spawn has not landed yet, which cannot be a key until it has",
            slot.key.label)
    end
    return value
end
code.helpers.put_key = maps.put

--- Whether `set[key] = value` puts the key in.
---@param slot tdi.Slot
---@param key any
---@param value any
---@return boolean
function maps.is_member(slot, key, value)
    if type(value) ~= "boolean" and type(value) ~= "nil" then
        vm.fail("%s[%s] is %s; expected true or nil, since it is a set", slot.label, vm.show(key),
            vm.show(value))
    end
    return value == true
end
code.helpers.is_member = maps.is_member

-- The members of `r` are read before C is called, so that it need not be allocated.
local INDEX = [[
return function(r, k)
    if $rawequal(k, "hidden_kind") then return @kind end
    TO_READ
    local map, stamp, root, entity = r.hidden_address, STAMP, OWNER
    local key = KEY_OF(k, false)
    if not key then return nil end
    local a = $tdi_data_get($handle, TYPE, map, key)
    if a == nil then return nil end
    READ
end]]

local NEWINDEX = [[
return function(r, k, v)
    TO_WRITE
    local map = r.hidden_address
    if REMOVES then
        local key = KEY_OF(k, $type(k) == "nil")
        if key and not $tdi_data_delete($handle, TYPE, map, key) then $raise() end
        return
    end
    WRITE
end]]

local WRITE_REFERENCED = [[
local a = $tdi_data_get($handle, TYPE, map, KEY_OF(k, true))
if a == nil then
    local built = $build(@slot.element, v, k)
    $tdi_data_move($handle, $put_key(map, @slot, k), built)
else
    $overwrite(@slot.element, a, v, k, 0, 0, $IN_COLLECTION)
end]]

---@param unit tdi.Unit
---@param slot tdi.Slot
---@return table<string, string>
local function parts_of(unit, slot)
    local stamped = access.STAMPED
    return { TO_READ = stamped.to_read, TO_WRITE = stamped.to_write, STAMP = stamped.stamp,
        OWNER = stamped.owner, TYPE = tostring(slot.info.id), KEY_OF = unit:constant(slot.key.key_of) }
end

---@param kind table
---@return function
local function make_index(kind)
    local unit = code.unit()
    local parts = parts_of(unit, kind.slot)
    parts.READ = kind.info.kind == "set" and "return true"
        or access.read(unit, kind.slot.element, 0, "stamp, root, entity, $IN_COLLECTION")
    return (access.run(unit, kind, code.expand(INDEX, parts)))
end

---@param kind table
---@return function
local function make_newindex(kind)
    local unit, slot = code.unit(), kind.slot
    local parts = parts_of(unit, slot)
    if kind.info.kind == "set" then
        parts.REMOVES, parts.WRITE = "not $is_member(@slot, k, v)", "$put_key(map, @slot, k)"
    else
        parts.REMOVES = '$type(v) == "nil"'
        parts.WRITE = slot.element.info.referenced and code.expand(WRITE_REFERENCED, parts)
            or access.write(unit, slot.element, 0, "local a = $put_key(map, @slot, k) ", "k", "nil")
    end
    return (access.run(unit, kind, code.expand(NEWINDEX, parts)))
end

--- The first key from a position on, and the position after it. Null entities, which only C can put, are
--- skipped.
---@param slot tdi.Slot
---@param address any
---@param position integer
---@return any key
---@return integer position
local function key_from(slot, address, position)
    position = visit(handle, slot.info.id, address, position)
    if position == 0 then
        return nil, 0
    end
    local key = values.plain_at(slot.key, shared.key)
    if type(key) == "nil" then
        return key_from(slot, address, position)
    end
    return key, position
end

--- It has no loop, so that it becomes part of the trace of the script's.
---@param loop { ref: any, keys: any[], index: integer }
---@return any key
---@return any value
local function step(loop)
    loop.index = loop.index + 1
    local key = loop.keys[loop.index]
    if type(key) == "nil" then
        return nil
    end
    local value = loop.ref[key]
    if type(value) == "nil" then
        return step(loop)
    end
    return key, value
end

--- `pairs` goes over the keys that there were when it began. A position would not do: adding a key may close
--- the gaps of removed ones, and when it does is not state.
---@param kind table
---@param ref any
---@return table loop
local function begin_loop(kind, ref)
    local loop, address = { ref = ref, keys = new_table(4, 0), index = 0 }, kind.address(ref, false)
    local key, position = key_from(kind.slot, address, 0)
    while position ~= 0 do
        loop.keys[#loop.keys + 1] = key
        key, position = key_from(kind.slot, address, position)
    end
    guards.spend(math.floor(#loop.keys / 8))
    return loop
end

--- Gives the kind `next`. It remembers what follows the key that it last gave, since that may be removed.
---@param kind table
local function add_next(kind)
    local slot, last = kind.slot, {}

    ---@param address any
    ---@param key any
    ---@return integer position 0 if it is not there
    local function position_after(address, key)
        local key_address = slot.key.key_of(key, true)
        return (native.tdi_data_after(handle, slot.info.id, address, key_address))
    end

    --- The key that follows, and the position after that.
    ---@param address any
    ---@param key any
    ---@return any key
    ---@return integer position
    local function key_after(address, key)
        local position = type(key) == "nil" and 0 or position_after(address, key)
        if position ~= 0 or type(key) == "nil" then
            return key_from(slot, address, position)
        elseif last.call == state.call and last.row == state.row and rawequal(last.key, key) then
            if type(last.following) == "nil" then
                return nil, 0
            end
            position = position_after(address, last.following)
        end
        if position == 0 then
            vm.fail("next() cannot go on from %s, which is not in %s; use pairs()", vm.show(key), slot.label)
        end
        return last.following, position
    end

    function kind.next(ref, key)
        local address = kind.address(ref, false)
        local following, position = key_after(address, key)
        if position == 0 then
            return nil
        end
        last.call, last.row, last.key = state.call, state.row, following
        last.following = key_from(slot, address, position)
        return following, ref[following]
    end
end

---@param slot tdi.Slot
---@return any ctype
function maps.define(slot)
    local kind = access.kind(slot, slot.info.kind)
    function kind.length(ref)
        return header_at(access.address(ref, slot, false)).count
    end
    function kind.pairs(ref)
        return step, begin_loop(kind, ref), nil
    end
    add_next(kind)
    return (access.define(kind, memory.MEMBERS, function()
        return make_index(kind)
    end, function()
        return make_newindex(kind)
    end))
end

return maps
