-- What scripts hold for a type that is no singleton.
local types = require "data.types"
local vm = require "vm"

local prototype = newproxy(true)
local meta = getmetatable(prototype)

---@param handle userdata
---@return tdi.TypeInfo
local function info_of(handle)
    return types.of(handle) --[[@as tdi.TypeInfo]]
end

---@param handle userdata
---@return string
function meta.__tostring(handle)
    return info_of(handle).label
end

local kind = { name = "type", lua_type = "userdata", order = meta.__tostring }

---@param handle userdata
---@param key any
local function refuse(handle, key)
    local info = info_of(handle)
    vm.fail("%s is a type, and has no %s%s", info.label, vm.show(key),
        info.role == "component" and "; an entity's value is td.get(entity, " .. info.label .. ")" or "")
end

---@param handle userdata
---@param key any
---@return any
function meta.__index(handle, key)
    if key == "hidden_kind" then
        return kind
    end
    local info = info_of(handle)
    if info.kind ~= "enum" then
        refuse(handle, key)
    elseif type(key) == "number" then
        return info.values[key - 1]
    elseif not info.numbers[key] then
        vm.fail("%s has no value %s%s", info.label, vm.show(key), vm.choices(key, info.names))
    end
    return info.values[info.numbers[key]]
end

meta.__newindex = refuse

---@param handle userdata
---@return integer
function meta.__len(handle)
    local info = info_of(handle)
    if info.kind ~= "enum" then
        vm.fail("%s is a type, and has no length", info.label)
    end
    return info.count
end

--- A field of this type with its own default: `Mood("angry")`, `Stats { hp = 5 }`.
---@param handle userdata
---@param initial any
---@return td.FieldType
function meta.__call(handle, initial)
    return (require("data.declare").stated(info_of(handle), initial))
end

---@return userdata
return function()
    return (newproxy(prototype))
end
