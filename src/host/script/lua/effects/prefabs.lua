-- Prefabs, and the tables that list an entity's components.
local assets = require "data.assets"
local c = require "generated.c"
local expect = require "systems.expect"
local types = require "data.types"
local vm = require "vm"

local prefabs = {}

local MAX_COMPONENTS = 100

---@type table<any, integer>
local numbers = {}
---@type table<integer, userdata>
local by_number = {}

--- The script's value for a prefab: always the same one.
---@param number integer
---@param name string
---@return any
function prefabs.value(number, name)
    by_number[number] = by_number[number] or vm.opaque({ name = "prefab" }, name)
    numbers[by_number[number]] = number
    return by_number[number]
end

--- For the path of a file, the negative of its id.
---@param value any
---@param where string
---@return integer
function prefabs.number(value, where)
    if type(value) == "string" then
        return -assets.argument(value, where, "prefab")
    end
    local number = numbers[value]
    if not number then
        local info = types.of(value)
        vm.fail("%s: expected a prefab, not %s", where, info and info.role == "component"
            and string.format("the component %s; write td.spawn { %s = {} }", info.name, info.name)
            or value == nil and "nil (is its name misspelt, or declared further down?)" or vm.show(value))
    end
    return number
end

---@param name string
---@param where string
local function refuse_name(name, where)
    local names = {}
    for id = 1, c.TD_MAX_TYPES - 1 do
        local info = types.by_id(id)
        if info and info.role == "component" then
            names[string.gsub(info.name, "^td%.", "")] = true
        end
    end
    vm.fail("%s: there is no component %s%s", where, vm.show(name), vm.choices(name, vm.names(names)))
end

---@param key any a component or its name
---@param where string
---@return tdi.TypeInfo
function prefabs.component(key, where)
    if type(key) == "string" then
        key = (types.find_as_written(key) or refuse_name(key, where)).handle
    end
    return expect.type(key, where, "component")
end

---@param count integer
---@param where string
function prefabs.check_count(count, where)
    if count > MAX_COMPONENTS then
        vm.fail("%s: it lists %d components; expected at most %d", where, count, MAX_COMPONENTS)
    end
end

--- Keys that are no components come first, so that the same one is reported in every VM.
---@param key any
---@param value any
---@return string
local function rank(key, value)
    local info = types.of(type(key) == "number" and value or key)
    return info and "2" .. info.name or type(key) == "string" and "2" .. key or "1" .. vm.show(key)
end

--- Reads `{ Transform = {...}, [Health] = {...}, Enemy }`, in the order of the names.
---@param components any
---@param where string
---@return { info: tdi.TypeInfo, value: any }[]
function prefabs.list(components, where)
    if type(components) ~= "table" then
        vm.fail("%s: expected a table of components, as in { Transform = { position = p } }, not %s", where,
            vm.show(components))
    end
    local list = {}
    for key, value in pairs(components) do
        local listed = type(key) == "number"
        list[#list + 1] = value and { rank = rank(key, value), key = listed and value or key, value = listed
            or value }
            or nil
    end
    prefabs.check_count(#list, where)
    table.sort(list, function(a, b) return a.rank < b.rank end)
    for i, entry in ipairs(list) do
        entry.info = prefabs.component(entry.key, where)
        if i > 1 and entry.info == list[i - 1].info then
            vm.fail("%s: it lists %s twice", where, entry.info.name)
        end
    end
    return list
end

return prefabs
