-- References to state, for the rest of the engine's Lua.
local access = require "data.access"
local code = require "data.code"
local ffi = require "ffi"
local memory = require "data.memory"
local native = require "native"
local records = require "data.records"
local refusals = require "data.refusals"
local slots = require "data.slots"
local vm = require "vm"

local format, handle, state = string.format, vm.handle, vm.state
local forget = native.tdi_data_forget

local refs = {}

local MODULES = { list = "data.sequences", array = "data.sequences", grid = "data.sequences",
    row = "data.sequences", set = "data.maps", map = "data.maps", any = "data.any" }

--- All references to one type of record share a ctype. Those to a collection have one for each field.
---@param slot tdi.Slot
---@return any ctype
function refs.make_reference(slot)
    local info = slot.info
    if info.kind ~= "record" then
        return (require(MODULES[info.kind]).define(slot))
    elseif slot ~= slots.of(info) then
        return slots.of(info).reference
    end
    return (records.define(info, access.STAMPED))
end

--- A reference that finds the singleton in whatever call it is used.
---@param info tdi.TypeInfo
---@return any
function refs.singleton(info)
    return (slots.of(info).reference(nil, 0, info.id, 0, 0))
end

local GETTER = [[
return function(entity)
    local a, stamp
    if $type(entity) ~= "number" or entity == 0 then
        if $type(entity) ~= "nil" and not $rawequal(entity, 0) then $refuse_entity(entity) end
        return nil
    elseif $may_read[TYPE] == $state.call then
        local column, row = $column_of(entity, TYPE)
        a = column.data
        if a == nil then return nil end
        a, stamp = a + row * SIZE, $stamp_in(column, TYPE)
    else
        a, stamp = $tdi_data_root($handle, TYPE, entity, false), $state.epoch + 0.5
        if $state.refused then $raise() end
        if $shared.may_read then $may_read[TYPE] = $state.call end
        if a == nil then return nil end
        if $shared.root <= 0 then
            return (NEW(a, $state.epoch - 0.5 * $shared.root, $shared.root, 0, 0))
        end
    end
    return (NEW(a, stamp, TYPE, entity, 0))
end]]

---@param value any
function code.helpers.refuse_entity(value)
    vm.fail("td.get: the entity is %s; expected an entity, or nil", vm.show(value))
end

---@type table<tdi.TypeInfo, function>
local getters = {}

--- A function from an entity to a reference to its component, or nil. It is writable where the system may
--- write.
---@param info tdi.TypeInfo
---@return fun(entity: any): any
function refs.getter(info)
    if not getters[info] then
        memory.may_write[info.id] = memory.may_write[info.id] or 0
        local unit = code.unit()
        local parts = { TYPE = info.id, SIZE = info.size, NEW = unit:constant(slots.of(info).reference) }
        getters[info] = unit:run(code.expand(GETTER, parts), info.name)
    end
    return getters[info]
end

---@param root integer
---@param fault integer? why it cannot be written
---@return tdi.Flavour
local function cursor_flavour(root, fault)
    return {
        members = "uint8_t *hidden_address;",
        to_read = "",
        to_write = fault and format("$refusals.reference(@slot, %d) ", fault) or "",
        stamp = fault and "$state.epoch + 0.5" or "$state.epoch",
        owner = root .. ", 0",
        offset = "0",
        fault = fault,
        ctypes = {},
    }
end

local CURSORS = {
    write = cursor_flavour(memory.WRITTEN_ROW),
    read = cursor_flavour(memory.READ_ROW, refusals.READ_ROW),
    message = cursor_flavour(memory.MESSAGE, refusals.MESSAGE),
}

--- A reference without a stamp, for memory that stays where it is during a call. A loop sets its `address`
--- for each row, before a script sees it.
---@param info tdi.TypeInfo
---@param mode "read"|"write"|"message"
---@return any
function refs.cursor(info, mode)
    local flavour = CURSORS[mode] --[[@as any]]
    if not flavour.ctypes[info] then
        local ctype, kind = records.define(info, flavour)
        kind.is_cursor = true
        function kind.address(cursor, writing)
            if writing and flavour.fault then
                refusals.reference(kind.slot, flavour.fault)
            end
            return cursor.hidden_address
        end
        flavour.ctypes[info] = ctype
    end
    return (flavour.ctypes[info]())
end

local bytes_at = code.helpers.uint8_t_at

--- A read-only reference to a record that lasts for this call, such as an event.
---@param info tdi.TypeInfo
---@param address any
---@return any
function refs.fixed(info, address)
    return (slots.of(info).reference(ffi.cast(bytes_at, address), state.epoch + 0.5, memory.MESSAGE, 0, 0))
end

--- Must go with replacing or removing a component at once: it ends the references into its collections.
---@param entity number
---@param info tdi.TypeInfo? nil for all
function refs.forget(entity, info)
    if info and not info.owns then
        state.epoch = state.epoch + 1
    else
        forget(handle, entity, info and info.id or 0)
    end
end

--- Must follow whatever may have changed collections unseen: a game's C, a step, a restore.
function refs.forget_all()
    native.tdi_data_forget_all(handle)
end

return refs
