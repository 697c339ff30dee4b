-- Metatables, and the functions that go round them.
local checks = require "library.checks"
local guards = require "guards"
local key_of = require "guards.keys"
local vm = require "vm"

local getmetatable, setmetatable, true_metatable = getmetatable, setmetatable, debug.getmetatable
local rawequal, rawget, rawset, type = rawequal, rawget, rawset, type
local check_store, check_table, kind_of = guards.check_store, checks.table, vm.kind_of
local deterministic = vm.deterministic

local metatables = {}

--- The metatables that scripts have set. Any other is the engine's, and stays out of their hands.
local of_scripts = guards.metatables

--- What getmetatable("") gives.
local string_metatable = {}

--- Lets strings have `methods`, and whatever scripts add to `library`. The engine's Lua calls the same
--- methods, so a script that replaces one in `library` must not replace it here.
---@param methods table<string, function>
---@param library table<string, any>
function metatables.serve_strings(methods, library)
    true_metatable("").__index = setmetatable(methods, { __index = library })
    setmetatable(vm.keep(string_metatable), {
        __index = vm.keep({ __index = library }),
        __newindex = function()
            vm.fail("the metatable of strings cannot be changed; to give them a method, add it to 'string'")
        end,
    })
end

---@param value any
---@return any
function metatables.getmetatable(value)
    if type(value) ~= "table" then
        return type(value) == "string" and string_metatable or nil
    end
    local shown = getmetatable(value)
    if shown == nil or of_scripts[true_metatable(value)] then
        return shown
    end
    return nil
end

--- When a weak table loses an entry depends on the collector, so in the simulation it keeps them all.
---@param metatable table
---@return table
local function without_weakness(metatable)
    if guards.is_frozen(metatable) then
        local copy = {}
        for key, value in next, metatable do
            copy[key] = value
        end
        metatable = copy
    end
    return (rawset(metatable, "__mode", nil))
end

---@param target any
---@param metatable any
---@return table
function metatables.setmetatable(target, metatable)
    if check_table(target, 1, "setmetatable") then
        checks.refuse(1, "setmetatable", "the world holds only plain data; use td.copy() for a plain table")
    elseif metatable ~= nil and type(metatable) ~= "table" then
        checks.refuse_type(metatable, 2, "setmetatable", "nil or table")
    end
    check_store(target, "__metatable", metatable, "setmetatable")
    if getmetatable(target) ~= nil then
        local old = true_metatable(target)
        if not of_scripts[old] or rawget(old, "__metatable") ~= nil then
            vm.fail("cannot change a protected metatable")
        end
    end
    if metatable ~= nil then
        if deterministic and rawget(metatable, "__mode") ~= nil then
            metatable = without_weakness(metatable)
        end
        if not of_scripts[metatable] then
            of_scripts[metatable] = true
        end
    end
    return (setmetatable(target, metatable))
end

---@param source any
---@param key any
---@return any
function metatables.rawget(source, key)
    if check_table(source, 1, "rawget") then
        return source[key]
    end
    return (rawget(source, key_of(key)))
end

---@param target any
---@param key any
---@param value any
---@return any target
function metatables.rawset(target, key, value)
    if check_table(target, 1, "rawset") then
        target[key] = value
    else
        check_store(target, key, value, "rawset")
        rawset(target, key_of(key), value)
    end
    return target
end

--- Whether two engine values are one object depends on caches and on the JIT, so they compare as with `==`.
---@param a any
---@param b any
---@return boolean
function metatables.rawequal(a, b)
    if kind_of(a) and kind_of(b) then
        return a == b
    end
    return (rawequal(a, b))
end

return metatables
