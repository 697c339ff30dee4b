-- Making, changing and ending entities.
local arguments = require "arguments"
local c = require "generated.c"
local calls = require "effects.calls"
local expect = require "systems.expect"
local ffi = require "ffi"
local guards = require "guards"
local native = require "native"
local observe = require "systems.observe"
local prefabs = require "effects.prefabs"
local refs = require "data.refs"
local running = require "systems.running"
local values = require "data.values"
local vm = require "vm"

---@class td
local td = require "td"

local handle, entity_of = vm.handle, arguments.entity
local despawn, remove, set_parent = native.tdi_lua_despawn, native.tdi_lua_remove, native.tdi_lua_set_parent
local alive, has = native.tdi_lua_alive, native.tdi_lua_has

--- A set of components with starting values.
---@class td.Prefab

---@param name string
---@param components table
local function declare_prefab(name, components)
    local list = prefabs.list(components, "prefab " .. name)
    local array = ffi.typeof("$[?]", c.td_Value)(#list + 1)
    for i, entry in ipairs(list) do
        local address = values.borrow(entry.info)
        array[i - 1].type, array[i - 1].value = entry.info.id, address
        if entry.value ~= true then
            values.patcher(entry.info)(address, entry.value)
        end
    end
    if native.td_prefab(vm.owner, name, array) == 0 then
        vm.raise()
    end
end

--- Declares a prefab: `td.prefab("Bat", { Transform = {}, Health = { hp = 2 } })`. With a name alone, finds
--- one that was declared before, as by the game's C.
---@param name string
---@param components? table By name or by component, the fields that differ from the defaults.
---@return td.Prefab
function td.prefab(name, components)
    arguments.text(name, "td.prefab", "name")
    if components ~= nil then
        vm.require_loading("td.prefab")
        if vm.owner then
            declare_prefab(name, components)
        end
    end
    local number = native.tdi_lua_find_prefab(handle, name)
    if number == 0 then
        local names = {}
        while native.tdi_lua_prefab_name(handle, #names + 1) ~= nil do
            names[#names + 1] = ffi.string(native.tdi_lua_prefab_name(handle, #names + 1))
        end
        vm.fail("td.prefab: there is no prefab %s%s", vm.show(name), vm.choices(name, names))
    end
    return prefabs.value(number, name)
end

local spawn_prefab = calls.makers["spawn 1"]({ key = "", fields = {} })
---@type table<string, function>
local spawners = {}

---@param prefab integer
---@param components table
---@return integer
local function spawn_with(prefab, components)
    local list, key, given = prefabs.list(components, "td.spawn"), { string.format("%.0f", prefab) }, {}
    for i, entry in ipairs(list) do
        key[i + 1], given[i] = tostring(entry.info.id), entry.value
    end
    local text = table.concat(key, " ")
    spawners[text] = spawners[text] or calls.spawner(prefab, list)
    return spawners[text](0, 0, unpack(given))
end

--- Makes an entity: `td.spawn(Bat, { Transform = { position = p } })`. Unless the system runs alone, it
--- appears at the end of the stage; until then its handle may be given components, sent or stored, but is not
--- alive.
---@param ... td.Prefab|string|table A prefab or the path of one, a table of components with fields to change,
--- or both.
---@return td.Entity
function td.spawn(...)
    local count, prefab, components = select("#", ...), ...
    if count > 2 then
        vm.fail("td.spawn: expected a prefab, a table of components, or both, but there is a third argument")
    elseif count == 0 then
        return (spawn_with(0, {}))
    elseif type(prefab) == "table" and components == nil then
        return (spawn_with(0, prefab))
    elseif components == nil then
        return (spawn_prefab(prefab))
    end
    return (spawn_with(prefabs.number(prefab, "td.spawn"), components --[[@as table]]))
end

--- Makes many entities from a prefab.
---@param prefab td.Prefab|string
---@param count integer
---@return td.Entity[]
function td.spawn_many(prefab, count)
    prefabs.number(prefab, "td.spawn_many")
    guards.spend(arguments.integer(count, "td.spawn_many", "count", 0, 2 ^ 27))
    local entities = {}
    for i = 1, count do
        entities[i] = spawn_prefab(prefab)
    end
    return entities
end

local add = calls.makers["add 2"](calls.WHOLE)

--- Adds a component, or replaces its value. Unless the system runs alone, this lands at the end of the stage.
---@param entity td.Entity
---@param component any
---@param fields? table Those that differ from the defaults.
---@return boolean done False if the entity is dead.
function td.add(entity, component, fields)
    return (add(entity, component, fields))
end

---@param done boolean
---@param what string
---@return boolean
local function changed(done, what)
    vm.check()
    if observe.enabled then
        observe.note("change", what)
    end
    return done
end

local removed_type = expect.checker("td.remove", "component")

--- Removes a component, if the entity has it. It lands as `td.add` does.
---@param entity td.Entity
---@param component any
---@return boolean done False if the entity is dead.
function td.remove(entity, component)
    local info = removed_type(component)
    local done = changed(remove(handle, entity_of(entity, "td.remove", "entity"), info.id), "remove")
    if done and running.system.alone then
        refs.forget(entity, info)
    end
    return done
end

--- Ends an entity and its children. It lands as `td.add` does.
---@param entity td.Entity
---@return boolean done False if the entity is dead.
function td.despawn(entity)
    return (changed(despawn(handle, entity_of(entity, "td.despawn", "entity")), "despawn"))
end

--- Makes the child's transform local to the parent, or with nil to the world. It lands as `td.add` does.
---@param child td.Entity
---@param parent td.Entity?
---@return boolean done False if either is dead.
function td.set_parent(child, parent)
    local done = set_parent(handle, entity_of(child, "td.set_parent", "child"),
        entity_of(parent, "td.set_parent", "parent"))
    return (changed(done, "set_parent"))
end

--- False for nil too.
---@param entity td.Entity?
---@return boolean
function td.alive(entity)
    local result = alive(handle, entity_of(entity, "td.alive", "entity"))
    vm.check()
    return result
end

local tested_type = expect.checker("td.has", "component")

--- Whether the entity is alive and has the component. It needs no declaration.
---@param entity td.Entity?
---@param component any
---@return boolean
function td.has(entity, component)
    local result = has(handle, entity_of(entity, "td.has", "entity"), tested_type(component).id)
    vm.check()
    return result
end
