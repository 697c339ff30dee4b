-- What scripts are told when they misuse state. Every function here raises an error, except `place`.
local defs = require "data.defs"
local native = require "native"
local running = require "systems.running"
local vectors = require "vectors"
local vm = require "vm"

local format = string.format

local refusals = {}

---@param value any
---@return string
local function show(value)
    local kind = vm.kind_of(value)
    return defs.texts[value] or kind and kind.is_vector and kind.name .. tostring(value) or vm.show(value)
end

--- The name of a slot, with the key of an element.
---@param slot tdi.Slot
---@param key any
---@return string
function refusals.place(slot, key)
    if type(key) == "nil" or string.sub(slot.label, -2) ~= "[]" then
        return slot.label
    end
    return string.sub(slot.label, 1, -2) .. show(key) .. "]"
end

---@param least number
---@param most number
---@return string
local function range_text(least, most)
    return most == math.huge and show(least) .. " or more" or least == -math.huge and show(most) .. " or less"
        or show(least) .. " to " .. show(most)
end

---@param slot tdi.Slot
---@param value any
---@return string
local function expected_number(slot, value)
    local info, range = slot.info, slot.range
    local whole = info.kind == "signed" or info.kind == "unsigned"
    if type(value) ~= "number" or whole and value ~= math.floor(value) then
        return not whole and "a number"
            or info.size == 8 and type(value) == "string" and "a whole number, or 16 digits after '0x'"
            or "a whole number"
    elseif value - value ~= 0 then
        return "a finite number"
    elseif range and (value < range.least or value > range.most) then
        return range_text(range.least, range.most)
    elseif not whole then
        return "a number that fits an f32, up to 3.4e+38"
    elseif info.size == 8 then
        return info.kind == "signed" and "-2^63 to 2^63 - 1" or "0 to 2^64 - 1"
    end
    local span = 256 ^ info.size
    return info.kind == "signed" and range_text(-span / 2, span / 2 - 1) or range_text(0, span - 1)
end

local EXPECTED = {
    bool = "true or false",
    entity = "an entity",
    asset = "the path of an asset",
    string_id = "a string or a string id",
    text = "a string",
    record = "a table of its fields",
    array = "a table of its elements",
    row = "a table of its cells",
    list = "a table of its elements",
    grid = "a table of rows",
    set = "a table of its keys",
    map = "a table",
}

---@param slot tdi.Slot
---@param value any
---@return string
local function expected(slot, value)
    local info, kind = slot.info, vm.kind_of(value)
    if info.kind == "optional" then
        return expected(slot.element, value)
    elseif info.kind == "enum" then
        return (defs.by_name[info.name] and "an entry of " or "a value of ") .. info.label
            .. vm.choices(value, info.names)
    elseif info.kind ~= "vector" then
        return info.name == "random" and "a random stream" or EXPECTED[info.kind]
            or expected_number(slot, value)
    elseif kind and kind.name == info.name then
        return slot.range and "finite parts of " .. range_text(slot.range.least, slot.range.most)
            or "finite parts that fit an f32"
    end
    return info.name == "colour" and "a colour, a name such as 'gold', '#rrggbb' or {r, g, b}"
        .. vectors.colour_suggestion(value)
        or format("a %s, as td.%s() makes", info.name, info.name)
end

--- Names the entity that a reference is into, if there is one.
---@param root integer?
---@param entity number?
---@return string
local function owner_text(root, entity)
    local system = running.system
    if root == require("data.memory").WRITTEN_ROW and system.terms[1] then
        entity = tonumber(vm.state.batch.entities[(system.alone or system.on) and 0 or vm.state.row])
    end
    if not entity or entity < 2 ^ 32 then
        return ""
    end
    return (format(" (entity #%d.%d)", entity % 2 ^ 32, math.floor(entity / 2 ^ 32)))
end

--- A value that the slot cannot hold.
---@param slot tdi.Slot
---@param value any
---@param key any
---@param root integer? of the reference that was written through
---@param entity number? its entity, or 0
function refusals.value(slot, value, key, root, entity)
    local info = slot.info.kind == "optional" and slot.info.element or slot.info
    if type(value) == "number" and native.tdi_lua_has_spawned(vm.handle, value) then
        vm.fail("%s is given an entity whose spawn has not landed yet, which only an entity field can hold; "
            .. "declare it with td.entity()", refusals.place(slot, key))
    elseif type(value) == "string" and info.kind == "asset" then
        local assets = require "data.assets"
        local id = assets.id_of(value)
        vm.fail("%s%s%s", refusals.place(slot, key), owner_text(root, entity),
            id and assets.why_unfit(id, slot.range) or ": " .. assets.why_not(value))
    end
    vm.fail("%s is %s; expected %s%s", refusals.place(slot, key), show(value), expected(slot, value),
        owner_text(root, entity))
end

---@param record tdi.TypeInfo
---@param key any
---@param more string[]? other names that it answers to
function refusals.field(record, key, more)
    local names = {}
    for i, field in ipairs(record.fields) do
        names[i] = field.name
    end
    for _, name in ipairs(more or {}) do
        names[#names + 1] = name
    end
    vm.fail("%s has no field %s%s", record.label, show(key), #names > 0 and vm.choices(key, names) or "")
end

--- The least of the keys that `is_wrong` picks, so that the message is the same in every VM.
---@param source table
---@param is_wrong fun(key: any): boolean
---@return any
local function wrong_key(source, is_wrong)
    local wrong
    for key in next, source do
        if is_wrong(key) and (type(wrong) == "nil" or show(key) < show(wrong)) then
            wrong = key
        end
    end
    return wrong
end

--- A table with a key that is no field of the record.
---@param record tdi.TypeInfo
---@param source table
function refusals.extra_field(record, source)
    refusals.field(record, wrong_key(source, function(key)
        return type(key) ~= "string" or not record.fields[key]
    end))
end

--- A table with a key that is no index.
---@param slot tdi.Slot
---@param key any
---@param source table
function refusals.extra_key(slot, key, source)
    local wrong = wrong_key(source, function(index)
        return type(index) ~= "number" or index < 1 or index ~= math.floor(index)
    end)
    vm.fail("%s is given a table with the key %s; expected only 1, 2, 3 and so on", refusals.place(slot, key),
        show(wrong))
end

-- In the order of tdi_Fault in data/data.h.
local FAULTS = {
    "was kept past its " .. (vm.role == "view" and "frame" or vm.role == "console" and "line" or "system")
        .. "; get it again, or keep a td.copy()",
    "is to an entity that has been despawned, or has lost the component",
    "is into a component that has since been removed or replaced; get it again",
    "is to an element that has moved or gone; get it again, or take a td.copy() before the change",
    "was made before " .. (vm.role == "test" and "the world was stepped, or " or "")
        .. "a function of the game's C was called; get it again",
    "was last used half a million changes ago; get it again",
    "cannot be written, since the system only reads it; put the component in td.write() in `each`",
    "cannot be written, since messages and events are read-only; change a td.copy() of it",
    "is to a value that has since been overwritten, so it can be read but not written; get it again",
    "is to a value that was overwritten too long ago to be read; keep a td.copy() of it",
}

--- A reference that cannot be used.
---@param slot tdi.Slot
---@param fault integer
function refusals.reference(slot, fault)
    if fault == 0 then
        vm.raise()
    end
    vm.fail("this reference to %s %s", slot.label, FAULTS[fault])
end

refusals.FORGOTTEN, refusals.TOO_OLD, refusals.READ_ROW, refusals.MESSAGE = 5, 6, 7, 8
refusals.OVERWRITTEN = 9

return refusals
