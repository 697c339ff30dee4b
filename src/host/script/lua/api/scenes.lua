-- Loading and unloading scenes, and what their files say. `td.spawn` takes the path of a prefab.
local arguments = require "arguments"
local assets = require "data.assets"
local c = require "generated.c"
local ffi = require "ffi"
local native = require "native"
local observe = require "systems.observe"
local trees = require "data.trees"
local vm = require "vm"

---@class td
local td = require "td"

local handle, MAX_DELAY = vm.handle, 2 ^ 30
local OPTIONS = { "angle", "delay", "position", "scale" }

---@class td.SceneOptions
---@field position? td.Vec2
---@field angle? number
---@field scale? td.Vec2
---@field delay? integer Ticks until its members appear, which are made ready in the background. Default 0.

---@param options any
---@param where string
local function check_options(options, where)
    if vm.env.type(options) ~= "table" then
        arguments.refuse(options, where, "options", "a table such as { position = p, delay = 30 }")
    end
    for _, name in ipairs(vm.names(options)) do
        if name ~= "angle" and name ~= "delay" and name ~= "position" and name ~= "scale" then
            vm.fail("%s: there is no option %s%s", where, vm.show(name), vm.choices(name, OPTIONS))
        end
    end
end

--- Loads a scene or a map, and returns the entity that stands for it. That is queued where `td.spawn` is. The
--- entity is sent `td.SceneLoaded` when its members have appeared.
---@param path string
---@param options? td.SceneOptions
---@return td.Entity
function td.scene_load(path, options)
    local where, at = "td.scene_load", c.new("td_Transform")
    local file = assets.argument(path, where, "path")
    local given, pose = options == nil and {} or options --[[@as td.SceneOptions]], at[0]
    check_options(given, where)
    pose.scale.x, pose.scale.y = 1, 1
    for _, name in ipairs { "position", "scale" } do
        if given[name] ~= nil then
            local vector = arguments.vec2(given[name], where, name)
            pose[name].x, pose[name].y = vector.x, vector.y
        end
    end
    pose.angle = arguments.float(given.angle or 0, where, "angle")
    local delay = arguments.integer(given.delay or 0, where, "delay", 0, MAX_DELAY)
    local scene = native.tdi_lua_scene_load(handle, file, at, delay)
    vm.check()
    if observe.enabled then
        observe.note("change", "spawn")
    end
    return scene
end

--- Despawns a scene with its members: as `td.despawn` does, or at the start of a later tick.
---@param scene td.Entity
---@param delay? integer Ticks; default 0.
---@return boolean done False if the scene is dead.
function td.scene_unload(scene, delay)
    local where = "td.scene_unload"
    local done = native.tdi_lua_scene_unload(handle, arguments.entity(scene, where, "scene"),
        arguments.integer(delay or 0, where, "delay", 0, MAX_DELAY))
    vm.check()
    if observe.enabled then
        observe.note("change", "despawn")
    end
    return done
end

--- The living entity with a name such as "guard/sword", below a scene, a spawned prefab or a member.
---@param scene td.Entity?
---@param name string
---@return td.Entity?
function td.scene_find(scene, name)
    local where = "td.scene_find"
    local found = native.tdi_lua_scene_find(handle, arguments.entity(scene, where, "scene"),
        arguments.c_text(name, where, "name"))
    vm.check()
    return found ~= 0 and found or nil
end

---@class td.Description
---@field name string
---@field class string "" where it has none.
---@field properties table Read-only.

--- What an entity's file says beside its components; nil for one that is from no file.
---@param entity td.Entity?
---@return td.Description?
function td.scene_describe(entity)
    local room = c.new("td_Description")
    entity = arguments.entity(entity, "td.scene_describe", "entity")
    local found = native.tdi_lua_scene_describe(handle, entity, room)
    vm.check()
    if not found then
        return nil
    end
    local description = room[0]
    return {
        name = ffi.string(description.name),
        class = ffi.string(description.kind),
        properties = trees.convert(description.properties) or {},
    }
end
