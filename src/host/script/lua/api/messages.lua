-- Messages, timers, events and background work.
local arguments = require "arguments"
local calls = require "effects.calls"
local declare = require "systems.declare"
local expect = require "systems.expect"
local ffi = require "ffi"
local native = require "native"
local refs = require "data.refs"
local running = require "systems.running"
local types = require "data.types"
local vm = require "vm"

---@class td
local td = require "td"

--- Whether the argument that may be a target is one. Only a type is cdata or userdata.
---@param target any
---@param next_argument any
---@return boolean
local function is_target(target, next_argument)
    return type(target) == "number" or (target == nil or not vm.kind_of(target)) and next_argument ~= nil
end

local send = calls.makers["send 2"](calls.WHOLE)

--- Sends a message to an entity, or without one to nobody in particular. Each handler sees it once: in this
--- tick, or in the next if it has already run.
---@param target td.Entity?
---@param message any
---@param fields? table
---@overload fun(message: any, fields?: table)
function td.send(target, message, fields)
    if is_target(target, message) then
        send(target, message, fields)
    else
        send(nil, target, message)
    end
end

local emit = calls.makers["emit 1"](calls.WHOLE)

--- Tells the view. It needs no declaration.
---@param event any
---@param fields? table
function td.emit(event, fields)
    emit(event, fields)
end

---@param name string
---@return fun(amount: number, target: any, what?: any, fields?: table)
local function timed(name)
    local call = calls.makers[name .. " 3"](calls.WHOLE)
    return function(amount, target, what, fields)
        if is_target(target, what) then
            call(amount, target, what, fields)
        else
            call(amount, nil, target, what)
        end
    end
end

--- Sends a message when so many seconds have passed on the game clock. The target may be left out.
---@type fun(seconds: number, target: any, message?: any, fields?: table)
td.send_after = timed("send_after")

--- Short for `td.send_after`: `td.after(3, e, Heal, { amount = 5 })`.
---@type fun(seconds: number, target: any, message?: any, fields?: table)
td.after = timed("after")

--- Sends a message again and again, at most once a tick, until it is cancelled or the target is dead.
---@type fun(seconds: number, target: any, message?: any, fields?: table)
td.send_every = timed("send_every")

--- Sends a message at the start of a later tick, whatever the game clock does.
---@type fun(tick: integer, target: any, message?: any, fields?: table)
td.send_at = timed("send_at")

--- Starts a task. Its reply is sent to the target `delay` ticks from now, however long the work takes.
---@type fun(delay: integer, target: any, task?: any, fields?: table)
td.request = timed("request")

--- Drops the timers and requests that would send this message to this target.
---@param target td.Entity?
---@param message any
---@overload fun(message: any)
function td.send_cancel(target, message)
    if not is_target(target, message) then
        target, message = nil, target
    end
    native.tdi_lua_cancel(vm.handle, arguments.entity(target, "td.send_cancel", "target"),
        expect.type(message, "td.send_cancel", "message").id)
    vm.check()
end

--- Declares background work for `td.request`. The function runs on another thread, and fills the reply from
--- the request and from constants; it cannot see the world.
---@param name string
---@param fields table Of a request, as for a component.
---@param reply any A message.
---@param fn fun(request: any, reply: any)
---@return any task
function td.task(name, fields, reply, fn)
    vm.require_loading("td.task")
    local answer, entry = expect.type(reply, "td.task", "message"), declare.entry()
    expect.callback(fn, "td.task", "the last argument")
    local info = types.declare("task", name, fields, {
        declare = function(def) return native.tdi_lua_task(vm.handle, def, answer.id, entry) end,
    })
    vm.entries[entry] = function()
        local request, result = refs.cursor(info, "message"), refs.cursor(answer, "write")
        request.hidden_address = ffi.cast("uint8_t *", vm.state.batch.message)
        result.hidden_address = ffi.cast("uint8_t *", vm.state.batch.user)
        running.system = running.NONE
        fn(request, result)
    end
    return info.handle
end
