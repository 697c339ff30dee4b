-- Finding entities by where they are.
local arguments = require "arguments"
local cursors = require "cursors"
local expect = require "systems.expect"
local guards = require "guards"
local native = require "native"
local observe = require "systems.observe"
local types = require "data.types"
local vm = require "vm"

---@class td
local td = require "td"

local handle, spend, state, type = vm.handle, guards.spend, vm.state, type
local list_near, find_nearest = native.tdi_lua_near, native.tdi_lua_nearest
local still_near = native.tdi_lua_still_near

--- So that an endless loop of searches ends in good time. Each entity that is listed takes one more.
local SEARCH_FUEL = 10

local TRANSFORM = assert(types.find("td.Transform")).id

--- Checks the arguments that both functions take.
---@param where string
---@return fun(point: any, radius: any, component: any, except: any): number, number, integer, number
local function checker(where)
    local component_of = expect.checker(where, "component")
    return function(point, radius, component, except)
        point = arguments.vec2(point, where, "point")
        if type(radius) ~= "number" then arguments.refuse(radius, where, "radius", "a number") end
        if observe.enabled then observe.note("read", TRANSFORM) end
        return point.x, point.y, component_of(component).id, (arguments.entity(except, where, "except"))
    end
end

local check_near, check_nearest = checker("td.near"), checker("td.nearest")

--- A cursor's `owner` is the component.
---@param key any
---@return td.Entity?
local function step(key)
    local cursor = cursors.at(key)
    local index, count = cursor.index, cursor.count
    while cursor.epoch ~= state.epoch and index < count
        and not still_near(handle, cursor.entities[index], cursor.owner) do
        index = index + 1
    end
    if index >= count then
        cursors.close(key, cursor)
        return nil
    end
    cursor.index = index + 1
    return cursor.entities[index]
end

--- Loops over the entities that have `component` and are at most `radius` from a point, the nearest first:
--- `for other in td.near(p, 0.4, Enemy) do`. It skips any that the loop has despawned or taken the component
--- from. It reads `td.Transform`, so a system that declares its access needs that in `reads`.
---@param point td.Vec2
---@param radius number It may be `math.huge`.
---@param component any `td.Transform` finds every entity that is anywhere.
---@param except? td.Entity One to leave out, such as the one that asks.
---@return fun(): td.Entity
function td.near(point, radius, component, except)
    local x, y, id, left_out = check_near(point, radius, component, except)
    local key, cursor = cursors.open()
    cursors.reserve(cursor, 0)
    local count = list_near(handle, x, y, radius, id, left_out, cursor.entities, cursor.capacity)
    if count > cursor.capacity then
        cursors.reserve(cursor, count)
        count = list_near(handle, x, y, radius, id, left_out, cursor.entities, cursor.capacity)
    end
    vm.check()
    spend(SEARCH_FUEL + count)
    cursor.count, cursor.epoch, cursor.owner = count, state.epoch, id
    return step, key ---@diagnostic disable-line: redundant-return-value
end

--- The first entity that `td.near` would give, or nil.
---@param point td.Vec2
---@param radius number It may be `math.huge`.
---@param component any
---@param except? td.Entity One to leave out, such as the one that asks.
---@return td.Entity?
function td.nearest(point, radius, component, except)
    local x, y, id, left_out = check_nearest(point, radius, component, except)
    local entity = find_nearest(handle, x, y, radius, id, left_out)
    vm.check()
    spend(SEARCH_FUEL)
    return entity ~= 0 and entity or nil
end
