-- Turns a script's value into memory that no reference points into, and checks it on the way.
--
-- A slot's `fill(address, value, slot, key)` writes over an initialised value, and may leave it half written
-- when it refuses. A record keeps the fields that a table leaves out. Tables are read raw, so no script runs.
local code = require "data.code"
local guards = require "guards"
local keys = require "data.keys"
local memory = require "data.memory"
local native = require "native"
local refusals = require "data.refusals"
local scalars = require "data.scalars"
local slots = require "data.slots"
local values = require "data.values"
local vm = require "vm"

local floor, format, next, rawget, type = math.floor, string.format, next, rawget, type
local handle, kind_of, header_at = vm.handle, vm.kind_of, memory.header
local assign, empty = native.tdi_data_assign, native.tdi_data_empty
local metatable_of = debug.getmetatable

local MAX_ELEMENTS, MAX_ANCESTORS = 2 ^ 26, 100
local NO_KIND = {}

local fill = {}

--- For a value that is no plain table. Copies a reference of the slot's own type, and returns nil; of another
--- reference, or one with a private field that must stay behind, it returns a plain copy.
---@param address any
---@param value any
---@param slot tdi.Slot
---@param key any
---@return table?
local function copy_or_convert(address, value, slot, key)
    local info, kind = slot.info, kind_of(value) or NO_KIND
    local from
    if kind.stream and info.name == "random" then
        from = kind.stream(value, false)
    elseif not kind.plain then
        refusals.value(slot, value, key)
    elseif kind.info ~= info or info.kind == "row" or info.private_offset then
        return (kind.plain(value))
    elseif slot.range and kind.slot.range ~= slot.range then
        slot.fill(address, kind.plain(value), slot, key) -- for its checks
    end
    if not assign(handle, info.id, address, from or kind.address(value, false)) then
        vm.raise()
    end
    return nil
end
code.helpers.copy_or_convert = copy_or_convert

---@param address any
---@param value any
---@param slot tdi.Slot
---@param key any
---@return table? source nil if the value has been copied
local function source_of(address, value, slot, key)
    if type(value) == "table" then
        return value
    end
    return (copy_or_convert(address, value, slot, key))
end

--- The highest index of a table that has no other keys.
---@param source table
---@param slot tdi.Slot
---@param key any
---@return integer
local function length_of(source, slot, key)
    local length, only_indices = 0, true
    for index in next, source do
        if type(index) ~= "number" or index < 1 or floor(index) ~= index then
            only_indices = false
        elseif index > length then
            length = index
        end
    end
    if not only_indices then
        refusals.extra_key(slot, key, source)
    elseif length > MAX_ELEMENTS then
        vm.fail("%s is given %s elements; expected at most %d", refusals.place(slot, key), vm.show(length),
            MAX_ELEMENTS)
    end
    return length
end

---@param address any
---@param source table
---@param count integer
---@param element tdi.Slot
local function fill_elements(address, source, count, element)
    local fill_one, size = element.fill, element.info.size
    guards.spend(floor(count / 8))
    for index = 1, count do
        fill_one(address + (index - 1) * size, rawget(source, index), element, index)
    end
end

--- An array, or a row of a grid. Elements that can be nil may be left out.
---@param address any
---@param value any
---@param slot tdi.Slot
---@param key any
---@param count integer
function fill.fixed(address, value, slot, key, count)
    local source = source_of(address, value, slot, key)
    if not source then
        return
    end
    local length = length_of(source, slot, key)
    if length > count or length < count and not slots.takes_nil(slot.element) then
        vm.fail("%s is given %d elements; expected %d", refusals.place(slot, key), length, count)
    end
    fill_elements(address, source, count, slot.element)
end

--- By kind.
---@type table<string, fun(address: any, value: any, slot: tdi.Slot, key: any)>
local fillers = {}

function fillers.array(address, value, slot, key)
    fill.fixed(address, value, slot, key, slot.info.count)
end

function fillers.optional(address, value, slot, key)
    local inner, flag = slot.element, slot.info.element.size
    if type(value) ~= "nil" then
        if address[flag] == 0 and not assign(handle, inner.info.id, address, nil) then
            vm.raise()
        end
        inner.fill(address, value, inner, key)
    end
    address[flag] = type(value) ~= "nil" and 1 or 0
end

function fillers.list(address, value, slot, key)
    local source = source_of(address, value, slot, key)
    if source then
        local count = length_of(source, slot, key)
        empty(handle, slot.info.id, address)
        if not native.tdi_data_resize_list(handle, slot.info.id, address, count) then
            vm.raise()
        end
        fill_elements(header_at(address).items, source, count, slot.element)
    end
end

function fillers.grid(address, value, slot, key)
    local source = source_of(address, value, slot, key)
    if not source then
        return
    end
    local row, rows, width = slot.element, {}, 0
    for y = 1, length_of(source, slot, key) do
        rows[y] = source_of(nil, rawget(source, y), row, y)
        local length = length_of(rows[y], row, y)
        width = (y == 1 or length > width and slots.takes_nil(row.element)) and length or width
    end
    empty(handle, slot.info.id, address)
    if not native.tdi_data_resize_grid(handle, slot.info.id, address, width, #rows) then
        vm.raise()
    end
    local cells, row_size = header_at(address).items, width * slot.info.element.size
    for y = 1, #rows do
        fill.fixed(cells + (y - 1) * row_size, rows[y], row, y, width)
    end
end

---@param source table
---@param slot tdi.Slot of the set or map
---@return any[]
local function sorted_keys(source, slot)
    local sorted = keys.sorted(source, function(key)
        return (values.format_value(slot.key, key))
    end)
    guards.spend(#sorted)
    return sorted
end

function fillers.map(address, value, slot, key)
    local source = source_of(address, value, slot, key)
    if source then
        local element, put = slot.element, require("data.maps").put
        empty(handle, slot.info.id, address)
        for _, entry in ipairs(sorted_keys(source, slot)) do
            element.fill(put(address, slot, entry), rawget(source, entry), element, entry)
        end
    end
end

-- From {a = true, b = true}, or in the order of {"a", "b"}.
function fillers.set(address, value, slot, key)
    local source = source_of(address, value, slot, key)
    if not source then
        return
    end
    local maps, first = require "data.maps", type(rawget(source, 1))
    empty(handle, slot.info.id, address)
    if first ~= "nil" and (first ~= "boolean" or slot.info.key.kind == "bool") then
        for index = 1, length_of(source, slot, key) do
            guards.spend(1)
            maps.put(address, slot, rawget(source, index))
        end
        return
    end
    for _, entry in ipairs(sorted_keys(source, slot)) do
        if maps.is_member(slot, entry, rawget(source, entry)) then
            maps.put(address, slot, entry)
        end
    end
end

function fillers.any(address, value, slot, key)
    require("data.any").fill(address, value, slot, key)
end

--- An object's own keys, and the fields that it inherits from `__index` tables.
---@param source table
---@param info tdi.TypeInfo
---@return table
function code.helpers.with_inherited(source, info)
    local flat = {}
    for key, value in next, source do
        flat[key] = value
    end
    for _ = 1, MAX_ANCESTORS do
        local metatable = metatable_of(source)
        source = guards.metatables[metatable] and rawget(metatable, "__index")
        if type(source) ~= "table" then
            break
        end
        for _, field in ipairs(info.fields) do
            if type(flat[field.name]) == "nil" then
                flat[field.name] = rawget(source, field.name)
            end
        end
    end
    return flat
end
code.helpers.metatable_of = metatable_of

-- Each field that is given steps once through the table, so that a key is left only if it is no field. Unlike
-- a loop, that does not end a trace.
local RECORD = [[
return function(a, source, slot, key)
    if $type(source) ~= "table" then
        source = $copy_or_convert(a, source, slot, key)
        if not source then return end
    elseif $metatable_of(source) then
        source = $with_inherited(source, INFO)
    end
    local v, seen
    FIELDS
    if $type(($next(source, seen))) ~= "nil" then $refusals.extra_field(INFO, source) end
end]]

---@param info tdi.TypeInfo
---@return function
local function record_filler(info)
    local unit, fields = code.unit(), { scalars.LOCALS }
    for _, field in ipairs(info.fields) do
        local slot = slots.of_field(info, field)
        local name = unit:seldom(slot)
        local store = field.type.referenced and format("%s.fill(a + %d, v, %s)", name, field.offset, name)
            or scalars.check(unit, slot, format("$refusals.value(%s, v)", name))
            .. scalars.put(slot, field.offset)
        fields[#fields + 1] = format('v = $rawget(source, "%s")', field.name)
        fields[#fields + 1] = format('if $type(v) ~= "nil" then seen = $next(source, seen) %s end', store)
    end
    local text = code.expand(RECORD, { FIELDS = table.concat(fields, "\n"), INFO = unit:seldom(info) })
    return (unit:run(text, info.name))
end

---@param slot tdi.Slot
---@return function
local function scalar_filler(slot)
    local unit = code.unit()
    local check = scalars.check(unit, slot, "$refusals.value(slot, v, key)")
    local body = scalars.LOCALS .. check .. scalars.put(slot, 0)
    return (unit:run("return function(a, v, slot, key) " .. body .. "end", "fill"))
end

--- Slots that differ only in their names share their code.
---@type table<string, function>
local generated = {}

---@param slot tdi.Slot
---@return function
function fill.make_fill(slot)
    local info, range = slot.info, slot.range
    if info.referenced and info.kind ~= "record" then
        return fillers[info.kind]
    end
    local key = info.id .. (slot.held and " held" or "")
        .. (range and format(" %.17g %.17g", range.least, range.most) or "")
    generated[key] = generated[key] or info.referenced and record_filler(info) or scalar_filler(slot)
    return generated[key]
end

return fill
