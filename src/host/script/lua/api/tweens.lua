-- Tweens and easings.
local arguments = require "arguments"
local c = require "generated.c"
local expect = require "systems.expect"
local native = require "native"
local observe = require "systems.observe"
local targets = require "tween_targets"
local types = require "data.types"
local values = require "data.values"
local vm = require "vm"

---@class td
local td = require "td"

local handle, number, rawget, type = vm.handle, arguments.number, rawget, type
local start, is_moving, ease_at = native.tdi_lua_tween, native.tdi_lua_tweening, native.tdi_lua_ease

local EASES = { linear = c.TD_EASE_LINEAR }
for _, family in ipairs { "quad", "cubic", "quart", "sine", "expo", "circ", "back", "elastic", "bounce" } do
    for _, name in ipairs { "in_" .. family, "out_" .. family, "in_out_" .. family } do
        EASES[name] = c["TD_EASE_" .. string.upper(name)]
    end
end

---@class td.TweenOptions
---@field ease? td.Ease "linear" by default.
---@field delay? number Seconds before it sets out, from the values that the fields have then.
---@field done? any A message for the entity, sent in the tick in which it arrives.
---@field message? table The fields of that message.

local OPTIONS = { ease = 1, delay = 1, done = 1, message = 1 }
local message_of = expect.checker("td.tween", "message")

---@param options any
---@return integer ease
---@return number delay
---@return tdi.TypeInfo? done
---@return table? message
local function read_options(options)
    if options == nil or type(options) == "string" then
        return arguments.choice(options or "linear", "td.tween", "ease", EASES), 0
    elseif type(options) ~= "table" then
        arguments.refuse(options, "td.tween", "options", "the name of an easing, or a table")
    end
    local unknown = targets.unknown_key(options, OPTIONS)
    if unknown ~= nil then
        vm.fail("td.tween has no option %s%s", vm.show(unknown), vm.choices(unknown, vm.names(OPTIONS)))
    end
    local done, message = rawget(options, "done"), rawget(options, "message")
    if message ~= nil and done == nil then
        vm.fail("td.tween: 'message' holds the fields of a message, so 'done' must say which")
    end
    local ease = arguments.choice(rawget(options, "ease") or "linear", "td.tween", "ease", EASES)
    local delay = number(rawget(options, "delay") or 0, "td.tween", "delay")
    return ease, delay, done ~= nil and message_of(done) or nil, message
end

---@param entity number
---@param info tdi.TypeInfo
---@param fields any
---@param seconds any
---@param options any
---@return boolean
local function tween(entity, info, fields, seconds, options)
    seconds = number(seconds, "td.tween", "seconds")
    local ease, delay, done, message = read_options(options)
    local loan = done and message ~= nil and values.borrow(done) or nil
    if done and loan then values.patcher(done)(loan, message) end
    local list, started = targets.of(info, fields), true
    for i = 1, list.count do
        started = started and start(handle, entity, info.id, list.paths[i], list.parts[i], seconds, ease,
            delay, done and done.id or 0, loan, i == list.count)
        vm.check()
    end
    if done and loan then values.give_back(done, loan) end
    if observe.enabled then observe.note("change", "tween") end
    return started
end

--- The singleton that stands in place of an entity and a component, if one does.
---@param subject any
---@param where string
---@return tdi.TypeInfo?
local function singleton_of(subject, where)
    if subject == nil or type(subject) == "number" then return nil end
    local info = types.of(subject)
    if not (info and info.role == "singleton") then
        arguments.refuse(subject, where, "entity", "an entity, followed by a component, or else a singleton")
    end
    return info
end

local component_of = expect.checker("td.tween", "component")

--- Moves numbers, vectors or colours to new values as the game clock runs:
--- `td.tween(e, td.Transform, { position = p }, 0.3, "out_quad")`, or for a singleton
--- `td.tween(G, { fade = 1 }, 2)`. `{ position = { x = 3 } }` moves only a part. It ends any other tween of
--- the same numbers, and needs no declaration.
---@param entity td.Entity
---@param component any
---@param fields table
---@param seconds number
---@param options? td.Ease|td.TweenOptions
---@return boolean started False if the entity is known to be dead.
---@overload fun(singleton: any, fields: table, seconds: number, options?: td.Ease|td.TweenOptions): boolean
function td.tween(entity, component, fields, seconds, options)
    local singleton = singleton_of(entity, "td.tween")
    if singleton then
        return (tween(0, singleton, component, fields, seconds))
    end
    entity = arguments.entity(entity, "td.tween", "entity")
    return (tween(entity, component_of(component), fields, seconds, options))
end

---@param where string
---@return fun(subject: any, component: any, field: any): number, integer, string?
local function selector(where)
    local checked = expect.checker(where, "component")
    return function(subject, component, field)
        local info, entity = singleton_of(subject, where), 0
        if info then
            field = component
        else
            entity = arguments.entity(subject, where, "entity")
            info = component ~= nil and checked(component) or nil
        end
        return entity, info and info.id or 0, field ~= nil and arguments.text(field, where, "field") or nil
    end
end

local to_cancel, to_look_for = selector("td.tween_cancel"), selector("td.tweening")

--- Stops tweens where they are: all of an entity's, or those of one component or field. A tween's message is
--- dropped once none of its numbers is left.
---@param entity td.Entity
---@param component? any
---@param field? string Such as "position" or "position.x".
---@overload fun(singleton: any, field?: string)
function td.tween_cancel(entity, component, field)
    native.tdi_lua_tween_cancel(handle, to_cancel(entity, component, field))
    vm.check()
    if observe.enabled then observe.note("change", "tween_cancel") end
end

--- Whether `td.tween_cancel` would find any. Not in the view.
---@param entity td.Entity
---@param component? any
---@param field? string
---@return boolean
---@overload fun(singleton: any, field?: string): boolean
function td.tweening(entity, component, field)
    local found = is_moving(handle, to_look_for(entity, component, field))
    vm.check()
    return found
end

--- How far a move has come at the time `t`: 0 up to 0, and 1 from 1 on.
---@param ease td.Ease
---@param t number
---@return number
function td.ease(ease, t)
    return ease_at(arguments.choice(ease, "td.ease", "ease", EASES), number(t, "td.ease", "t")) + 0
end
