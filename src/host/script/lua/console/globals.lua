-- What the console's lines see: their own variables, then the scripts' globals, then the types by name.
local ffi = require "ffi"
local native = require "native"
local types = require "data.types"
local vm = require "vm"

-- TD_TEXT. Names such as "text" and "colour" are left for variables.
local LAST_PLAIN_TYPE = 21

local globals = {}

---@type table<string, any>
local extras = {}

--- The entity that a path of the console names, as in `entity "Ball"` or `entity "#12.1"`.
---@param path string
---@return integer
function extras.entity(path)
    if type(path) ~= "string" then
        vm.fail("entity: the path is %s; expected text, such as \"#12.1\" or \"Ball\"", vm.show(path))
    end
    local entity = native.tdi_lua_console_entity(vm.handle, path)
    return entity ~= 0 and entity or vm.fail("entity: %s", ffi.string(native.td_error()))
end

if require("sources").exists("sim.lua") then
    extras.sim = vm.env.require("sim")
end

---@param name any
---@return any
local function inherited(name)
    local value = vm.env[name]
    if value == nil then
        value = extras[name]
    end
    if value == nil and type(name) == "string" then
        local info = types.find_as_written(name) or types.by_id(native.tdi_lua_console_type(vm.handle, name))
        value = info and info.id > LAST_PLAIN_TYPE and info.handle or nil
    end
    return value
end

---@type table<string, any>
globals.variables = setmetatable({}, { __index = function(_, name) return (inherited(name)) end })

---@return string[]
local function all_names()
    local names = {}
    for _, source in ipairs { globals.variables, vm.env, extras } do
        for _, name in ipairs(vm.names(source)) do
            names[#names + 1] = name
        end
    end
    for id = 1, math.huge do
        local name = native.tdi_lua_console_type_name(vm.handle, id)
        if name == nil then
            break
        end
        names[#names + 1] = ffi.string(name)
    end
    return names
end

--- The description of a record of the world, or nil.
---@param value any
---@return tdi.TypeInfo?
local function record_of(value)
    local kind = vm.kind_of(value)
    return kind and kind.is_reference and kind.info or nil
end

---@param value any
---@return string[]
local function members_of(value)
    local names = type(value) == "table" and vm.names(value) or {}
    for _, provider in ipairs(value == vm.env.td and getmetatable(value).providers or {}) do
        for _, name in ipairs(provider.names and provider.names() or {}) do
            names[#names + 1] = name
        end
    end
    local info = types.of(value)
    return info and info.kind == "enum" and info.names or names
end

--- The names that may follow a path such as "td." or "Game.boss.". Tables are read raw and records by their
--- types, so that no script runs.
---@param path string
---@return string[]
function globals.names_after(path)
    local value, record = nil, nil
    for position, name in string.gmatch(path, "()([%w_]+)") do
        if position == 1 then
            value = globals.variables[name]
        elseif record then
            local field = record.fields and record.fields[name]
            value, record = nil, field and field.type
        else
            value = type(value) == "table" and rawget(value, name) or nil
        end
        record = record or record_of(value)
    end
    if path == "" then
        return all_names()
    end
    return record and vm.names(record.fields or {}) or members_of(value)
end

return globals
