-- Fills the scripts' globals. docs/lua-rules.md says how they differ from Lua's.
local absent = require "library.absent"
local checks = require "library.checks"
local errors = require "library.errors"
local metatables = require "library.metatables"
local modules = require "library.modules"
local order = require "library.order"
local text = require "library.text"
local vm = require "vm"

local rawget, select, type = rawget, select, type
local check_table, kind_of = checks.table, vm.kind_of

local env = vm.env

---@param source table
---@return table
local function copy(source)
    local result = {}
    for key, value in pairs(source) do
        result[key] = value
    end
    return result
end

for _, name in ipairs { "bit", "coroutine", "math", "string", "table" } do
    env[name] = copy(require("library." .. name))
end
metatables.serve_strings(copy(env.string), env.string)

env._G, env._VERSION, env.assert, env.unpack = env, _VERSION, assert, env.table.unpack
env.error, env.pcall, env.xpcall = errors.error, errors.pcall, errors.xpcall
env.getmetatable, env.setmetatable = metatables.getmetatable, metatables.setmetatable
env.rawequal, env.rawget, env.rawset = metatables.rawequal, metatables.rawget, metatables.rawset
env.next, env.pairs, env.require = order.next, order.pairs, modules.require
env.print, env.tonumber, env.tostring = text.print, text.tonumber, text.tostring

---@param value any
---@return string
function env.type(value)
    local kind = kind_of(value)
    return kind and kind.lua_type or type(value)
end

---@param list table
---@param index integer
---@return integer? index, any value
local function next_in_table(list, index)
    local value = rawget(list, index + 1)
    if value ~= nil then
        return index + 1, value
    end
end

---@param list any
---@param index integer
---@return integer? index, any value
local function next_in_collection(list, index)
    local value = list[index + 1]
    if value ~= nil then
        return index + 1, value
    end
end

---@param list any
---@return function step, any list, integer start
function env.ipairs(list)
    return check_table(list, 1, "ipairs") and next_in_collection or next_in_table, list, 0
end

--- LuaJIT compiles select only with a constant, hence the cases.
---@param index integer|"#"
---@param ... any
---@return any ...
function env.select(index, ...)
    local count = select("#", ...)
    if index == "#" then
        return count
    end
    index = checks.integer(index, 1, "select")
    index = index < 0 and count + 1 + index or index
    if index < 1 then
        checks.refuse(1, "select", "index out of range")
    elseif index == 1 then
        return ...
    elseif index == 2 then
        return select(2, ...)
    elseif index == 3 then
        return select(3, ...)
    elseif index == 4 then
        return select(4, ...)
    end
    return select(index, ...)
end

--- The engine runs the collector, so this only answers.
---@param option? string
---@return number
function env.collectgarbage(option)
    if option ~= "count" then
        return 0
    elseif vm.deterministic then
        vm.fail("collectgarbage(\"count\") is not available in the simulation: %s", absent.gcinfo)
    end
    return (collectgarbage("count"))
end

return { require = modules.require }
