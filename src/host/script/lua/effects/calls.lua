-- td.spawn, td.add, td.send and their kin, for one way of listing the fields. The rewriter turns a literal
-- table into a shape and its values (see flat.lua); any other table has the shape WHOLE.
local arguments = require "arguments"
local expect = require "systems.expect"
local prefabs = require "effects.prefabs"
local refs = require "data.refs"
local running = require "systems.running"
local staging = require "effects.staging"

local entity_of, number, integer = arguments.entity, arguments.number, arguments.integer

local calls = {
    ---@type tdi.Shape
    WHOLE = { key = "" },
}

--- A table from a type, as a script names it, to the effect that takes its values.
---@param action string
---@param role string
---@param shape tdi.Shape
---@param where string? the function, unless it is named after the action
---@return fun(value: any): tdi.Effect
local function effects_by_type(action, role, shape, where)
    local effects = {}
    return function(value)
        local effect = effects[value]
        if not effect then
            local info = expect.type(value, where or ("td." .. action), role)
            effect = staging.effect(action, 0, { { action = action, info = info, shape = shape } })
            effects[value] = effect
        end
        return effect
    end
end

--- The function for an entity with these components on top of a prefab.
---@param prefab integer
---@param list { info: tdi.TypeInfo, shape: tdi.Shape? }[]
---@return function
function calls.spawner(prefab, list)
    local parts = {}
    for i, entry in ipairs(list) do
        parts[i] = { action = "add_to_spawned", info = entry.info, shape = entry.shape or calls.WHOLE }
    end
    return staging.effect("spawn", prefab, parts).write
end

--- By "name count", where `count` arguments come before the table: makes the function that takes those
--- arguments and then the shape's values.
---@type table<string, fun(shape: tdi.Shape): function>
local makers = {}
calls.makers = makers

---@param prefab integer
---@param shape tdi.Shape
---@return function
local function spawner_of_shape(prefab, shape)
    local list = {}
    prefabs.check_count(#shape.fields, "td.spawn")
    for i, field in ipairs(shape.fields) do
        list[i] = { info = prefabs.component(field.key, "td.spawn"), shape = field }
    end
    return calls.spawner(prefab, list)
end

makers["spawn 0"] = function(shape)
    local write = spawner_of_shape(0, shape)
    return function(...)
        return (write(0, 0, ...))
    end
end

makers["spawn 1"] = function(shape)
    local writers = {}
    return function(prefab, ...)
        local write = writers[prefab]
        if not write then
            write = spawner_of_shape(prefabs.number(prefab, "td.spawn"), shape)
            writers[prefab] = write
        end
        return (write(0, 0, ...))
    end
end

makers["add 2"] = function(shape)
    local effect_for = effects_by_type("add", "component", shape)
    return function(entity, component, ...)
        local effect = effect_for(component)
        local added = effect.write(entity_of(entity, "td.add", "entity"), 0, ...) ~= 0
        if added and running.system.alone then
            refs.forget(entity, effect.info)
        elseif effect.info == running.script.info and entity == running.script.entity then
            running.script.added_again = true
        end
        return added
    end
end

for name, role in pairs { send = "message", emit = "event" } do
    makers[name .. " 1"] = function(shape)
        local effect_for = effects_by_type(name, role, shape)
        return function(what, ...)
            effect_for(what).write(0, 0, ...)
        end
    end
end

makers["send 2"] = function(shape)
    local effect_for = effects_by_type("send", "message", shape)
    return function(target, message, ...)
        effect_for(message).write(entity_of(target, "td.send", "target"), 0, ...)
    end
end

---@type table<string, fun(value: any, where: string): number>
local AMOUNTS = {
    send_after = function(value, where) return (number(value, where, "seconds")) end,
    send_every = function(value, where) return (number(value, where, "seconds")) end,
    send_at = function(value, where) return (integer(value, where, "tick", 0, 2 ^ 53)) end,
    request = function(value, where) return (integer(value, where, "delay", 1, 2 ^ 30)) end,
}
AMOUNTS.after = AMOUNTS.send_after

for name, amount_of in pairs(AMOUNTS) do
    local where, action = "td." .. name, name == "after" and "send_after" or name
    makers[name .. " 3"] = function(shape)
        local effect_for = effects_by_type(action, name == "request" and "task" or "message", shape, where)
        return function(amount, target, what, ...)
            effect_for(what).write(entity_of(target, where, "target"), amount_of(amount, where), ...)
        end
    end
    makers[name .. " 2"] = function(shape)
        local call = makers[name .. " 3"](shape)
        return function(amount, ...)
            call(amount, nil, ...)
        end
    end
end

return calls
