-- A slot is a place for a value: its type, with the range and the name that the field around it gives.

---@class tdi.Slot
---@field info tdi.TypeInfo
---@field range tdi.Range?
---@field label string for messages; "[]" at its end stands for an index or key
---@field held boolean? an element of a list or map, or a key, where nil would mean that there is none
---@field element tdi.Slot of a collection or an optional; of a grid, its rows
---@field key tdi.Slot
---@field fill fun(address: any, value: any, slot: tdi.Slot, key: any) see fill.lua
---@field read fun(address: any): any for a value that is not referenced
---@field key_of fun(key: any, storing: boolean): any see maps.lua
---@field reference any the ctype of references to it

local slots = {}

---@type table<string, fun(slot: tdi.Slot): any>
local makers = {}

local lazy_members = {
    __index = function(slot, member)
        local value = makers[member] and makers[member](slot)
        slot[member] = value
        return value
    end,
}

---@param info tdi.TypeInfo
---@param range tdi.Range?
---@param label string
---@param held boolean?
---@return tdi.Slot
function slots.new(info, range, label, held)
    return setmetatable({ info = info, range = range or false, label = label, held = held or false },
        lazy_members)
end

---@type table<tdi.TypeInfo|tdi.Field, tdi.Slot>
local known = {}

--- The slot of a value by itself.
---@param info tdi.TypeInfo
---@return tdi.Slot
function slots.of(info)
    known[info] = known[info] or slots.new(info, nil, info.label)
    return known[info]
end

---@param record tdi.TypeInfo
---@param field tdi.Field
---@return tdi.Slot
function slots.of_field(record, field)
    known[field] = known[field] or slots.new(field.type, field.range, record.label .. "." .. field.name)
    return known[field]
end

---@param slot tdi.Slot
---@return tdi.Slot
function makers.element(slot)
    local info = slot.info
    if info.kind == "optional" then
        return slots.new(info.element, slot.range, slot.label)
    elseif info.kind == "grid" then
        -- C has no type for a row. It is as deep as its grid, so it takes that one's number.
        local row = { kind = "row", id = info.id, name = "row", element = info.element, referenced = true }
        return slots.new(row --[[@as tdi.TypeInfo]], slot.range, slot.label .. "[]")
    end
    return slots.new(info.element, slot.range, slot.label .. "[]", info.kind == "list" or info.kind == "map")
end

---@param slot tdi.Slot
---@return tdi.Slot
function makers.key(slot)
    return slots.new(slot.info.key, nil, "a key of " .. slot.label, true)
end

for member, module in pairs { fill = "data.fill", read = "data.scalars", key_of = "data.maps",
    reference = "data.refs" } do
    makers[member] = function(slot)
        return require(module)["make_" .. member](slot)
    end
end

--- Whether nil is one of its values.
---@param slot tdi.Slot
---@return boolean
function slots.takes_nil(slot)
    local kind = slot.info.kind
    return kind == "optional" or kind == "any" or (kind == "entity" or kind == "asset") and not slot.held
end

return slots
