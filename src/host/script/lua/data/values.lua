-- Values outside the world: making them from a script's values, and plain copies of what lies in memory.
local code = require "data.code"
local ffi = require "ffi"
local guards = require "guards"
local memory = require "data.memory"
local native = require "native"
local scalars = require "data.scalars"
local slots = require "data.slots"
local types = require "data.types"
local vm = require "vm"

local cast, handle, kind_of, shared = ffi.cast, vm.handle, vm.kind_of, memory.shared
local borrow, give_back, move = native.tdi_data_borrow, native.tdi_data_give_back, native.tdi_data_move
local overwrite, header_at = native.tdi_data_overwrite, memory.header

local values = {}

--- A temporary value, which lasts until it is given back or the call into the VM ends.
---@param info tdi.TypeInfo
---@param from any the address of a value to copy, or nil for the default
---@param count integer? of values, one after the other
---@return any address
function values.borrow(info, from, count)
    local address = borrow(handle, info.id, from, count or 1)
    if address == nil then
        vm.raise()
    end
    return address
end

---@param _ tdi.TypeInfo
---@param address any
function values.give_back(_, address)
    give_back(handle, address)
end

--- A borrowed value that is made from a script's.
---@param slot tdi.Slot
---@param value any
---@param key any for messages
---@return any address
local function build(slot, value, key)
    local address = values.borrow(slot.info)
    slot.fill(address, value, slot, key)
    return address
end
values.build, code.helpers.build = build, build

--- Whether the value is a reference to just what lies at `address`.
---@param value any
---@param info tdi.TypeInfo
---@param address any
---@return boolean
local function is_at(value, info, address)
    local kind = kind_of(value)
    return kind ~= nil and kind.info == (info.kind == "optional" and info.element or info)
        and kind.address(value, false) == address and not (kind.is_part and kind.is_part(value))
end
values.is_at = is_at

--- Assigns to what references may point at. The last three are as such a reference has them.
---@param slot tdi.Slot
---@param address any
---@param value any
---@param key any for messages
---@param root number
---@param entity number
---@param offset number
function code.helpers.overwrite(slot, address, value, key, root, entity, offset)
    if not is_at(value, slot.info, address) then
        overwrite(handle, slot.info.id, address, build(slot, value, key), root, entity, offset)
        vm.check()
    end
end

--- A function that checks a script's value and assigns it, at an address that no reference points into.
---@param info tdi.TypeInfo
---@param range tdi.Range?
---@param label string for messages, such as "Health.hp"
---@return fun(address: any, value: any)
function values.storer(info, range, label)
    local slot = slots.new(info, range, label)
    if info.referenced then
        return function(address, value)
            move(handle, address, build(slot, value))
        end
    end
    local unit = code.unit()
    local check = scalars.check(unit, slot, "$refusals.value(" .. unit:seldom(slot) .. ", v)")
    return (unit:run("return function(a, v) " .. scalars.LOCALS .. check .. scalars.put(slot, 0) .. "end",
        "store"))
end

---@type table<tdi.TypeInfo, function>
local patchers = {}

--- A function that sets the fields that a table gives, also within nested records, or all those of a
--- reference. No reference may point into the address, and a refusal may leave some fields set.
---@param info tdi.TypeInfo
---@return fun(address: any, source: any)
function values.patcher(info)
    if not patchers[info] then
        local unit, slot = code.unit(), slots.of(info)
        patchers[info] = unit:run(string.format("return function(a, source) %s(a, source, %s) end",
            unit:constant(slot.fill), unit:constant(slot)), "patch")
    end
    return patchers[info]
end

local plain

---@param element tdi.Slot
---@param address any
---@param count integer
---@return any[]
local function plain_elements(element, address, count)
    local copy, size = {}, element.info.size
    guards.spend(math.floor(count / 8))
    for index = 1, count do
        copy[index] = plain(element, address + (index - 1) * size)
    end
    if slots.takes_nil(element) or element.info.kind == "entity" or element.info.kind == "asset" then
        guards.note_holes(copy)
    end
    return copy
end
values.plain_elements = plain_elements

---@param slot tdi.Slot
---@param address any
---@return table
local function plain_entries(slot, address)
    local copy, info = {}, slot.info
    guards.note_holes(copy)
    guards.spend(header_at(address).count)
    local position = native.tdi_data_next(handle, info.id, address, 0)
    while position ~= 0 do
        local key_address, value_address = shared.key, shared.value
        local key = plain(slot.key, key_address)
        if type(key) ~= "nil" then
            copy[key] = info.kind == "set" or plain(slot.element, value_address)
        end
        position = native.tdi_data_next(handle, info.id, address, position)
    end
    return copy
end

---@param slot tdi.Slot
---@param address any
---@return any
function plain(slot, address)
    local info, kind, copy = slot.info, slot.info.kind, {}
    if not info.referenced then
        return (slot.read(address))
    elseif kind == "record" then
        for _, field in ipairs(info.fields) do
            copy[field.name] = plain(slots.of_field(info, field), address + field.offset)
        end
    elseif kind == "optional" then
        if address[info.element.size] == 0 then
            return nil
        end
        return (plain(slot.element, address))
    elseif kind == "any" then
        return (require("data.any").plain(slot, address))
    elseif kind == "array" then
        return (plain_elements(slot.element, address, info.count))
    elseif kind == "list" then
        local list = header_at(address)
        return (plain_elements(slot.element, list.items, list.count))
    elseif kind == "grid" then
        local grid = header_at(address)
        for y = 1, grid.height do
            local row = grid.items + (y - 1) * grid.width * info.element.size
            copy[y] = plain_elements(slot.element.element, row, grid.width)
        end
    else
        return (plain_entries(slot, address))
    end
    return copy
end
values.plain_at = plain

--- A copy that is made of plain Lua values.
---@param info tdi.TypeInfo
---@param address any
---@return any
function values.plain(info, address)
    return (plain(slots.of(info), cast("uint8_t *", address)))
end

local TEXT = types.find("text") --[[@as tdi.TypeInfo]]

--- The text form.
---@param info tdi.TypeInfo
---@param address any
---@return string
function values.format(info, address)
    local buffer = values.borrow(TEXT)
    if not native.tdi_data_format(handle, info.id, address, buffer) then
        vm.raise()
    end
    local text = slots.of(TEXT).read(buffer)
    give_back(handle, buffer)
    guards.spend(math.floor(#text / 4))
    return text
end

--- The text form that a script's value has in the slot.
---@param slot tdi.Slot
---@param value any
---@return string
function values.format_value(slot, value)
    local address = build(slot, value)
    local text = values.format(slot.info, address)
    give_back(handle, address)
    return text
end

return values
