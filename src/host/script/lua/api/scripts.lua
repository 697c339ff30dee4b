-- Scripts: behaviour over time. machine/machine.c has compiled their functions before this sees them.
local ffi = require "ffi"
local points = require "machine.points"
local progress = require "machine.progress"
local runner = require "machine.runner"
local systems = require "machine.systems"
local types = require "data.types"
local vm = require "vm"

---@class td
local td = require "td"

--- When a script runs, and what it touches. With none of `each`, `reads`, `sends` and `folds` it runs alone.
---@class td.ScriptOptions
---@field each? any[] Components and terms of its entity, which the function gets after `s`.
---@field reads? any[] Singletons, and components that it reads on other entities.
---@field sends? any[] Messages for `td.send`.
---@field folds? td.Fold[] Numbers in singletons that it adds to with `td.fold`.
---@field alone? boolean Lifts every limit: it may touch anything, and changes take effect at once.
---@field stage? "pre_update"|"update"|"physics"|"post_update" Default "update".
---@field before? string|string[] Names of systems or scripts; otherwise the order is that of declaration.
---@field after? string|string[] Names of systems or scripts.
---@field when? fun(): any The script stands still, and misses messages, while this gives false or nil.
---@field every? integer Looks at its wait only every so many ticks.
---@field real_clock? boolean Ignores the game clock's scale, and runs while the game is paused.
---@field batch_rows? integer The most entities that a thread takes at once.
---@field subsystem? string For the schedule "pinned".

local OPTIONS = { each = true, reads = true, sends = true, folds = true, alone = true, stage = true,
    before = true, after = true, when = true, every = true, real_clock = true, batch_rows = true,
    subsystem = true }

---@param name string
---@param options any
local function check_options(name, options)
    if type(options) ~= "table" then
        vm.fail("script '%s': the options must be a table, not %s", name, vm.show(options))
    end
    for _, key in ipairs(vm.names(options)) do
        if not OPTIONS[key] then
            vm.fail("script '%s': unknown option '%s'%s", name, key, vm.choices(key, vm.names(OPTIONS)))
        end
    end
end

--- A function that was written elsewhere has not been compiled, and cannot hold a wait.
---@param name string
---@param fn any
---@return { body: function, points: table[] }
local function compiled_form(name, fn)
    if type(fn) == "function" then
        vm.keep(fn)
        return { points = {}, body = function(_, _, ...)
            return (fn(...))
        end }
    elseif type(fn) ~= "table" or type(rawget(fn, "body")) ~= "function" then
        vm.fail("script '%s': the last argument must be a function, not %s", name, vm.show(fn))
    end
    vm.keep(fn.body)
    return fn
end

--- Declares a component whose function can wait, with its progress kept in the world. Adding the component
--- starts it, removing it cancels it, and it is removed when the function returns. Write the function in this
--- call; it gets the entity, the component, and then the values of `each`.
---@param name string Of the component and of its system.
---@param fields table As for `td.component`. They are all that lasts across a wait.
---@param options td.ScriptOptions
---@param fn fun(e: td.Entity, s: any, ...: any): any
---@return any component
---@overload fun(name: string, fields: table, fn: fun(e: td.Entity, s: any): any): any
function td.script(name, fields, options, fn)
    vm.require_loading("td.script")
    if type(name) ~= "string" or type(fields) ~= "table" or options == nil then
        vm.fail('td.script: it needs a name, a table of fields and a function, as in td.script("Blink", {}, '
            .. "function(e, s) ... end)")
    elseif fn == nil then
        options, fn = {}, options --[[@as function]]
    end
    local compiled = compiled_form(name, fn)
    check_options(name, options)
    ---@cast options -nil
    progress.prepare()
    local info = types.declare("component", name, fields, { private = progress.types.progress })
    local id = progress.id(name)
    ---@type tdi.Script
    local script = { name = name, id = id, info = info, where = vm.where() or ":", options = options,
        native = ffi.new("tdi_ScriptInfo", id, info.id, info.private_offset), body = compiled.body,
        terms = {}, real_clock = options.real_clock == true, calls = false, hears = {},
        points = {}, points_by_id = {} }
    points.build(script, compiled.points)
    progress.scripts[#progress.scripts + 1] = script
    progress.by_id[id], progress.by_info[info] = script, script
    systems.declare(script)
    return info.handle
end

--- Starts a script that belongs to no entity, such as a cut-scene.
---@param script any
---@param fields? table
---@return td.Entity holder It lasts as long as the script. Despawn it to cancel that.
function td.run(script, fields)
    return (runner.spawn("td.run", script, fields))
end

--- Reached only by a name that the compiler could not follow, such as td["wait"].
---@param name string
---@param ... any
---@return any
local function refuse(name, ...) -- luacheck: no unused args
    vm.fail("td.%s works only directly in the function of a td.script, and written as td.%s(...)", name, name)
end

--- In a script: waits on the game clock, for one tick at least.
---@param seconds? number Default one tick.
function td.wait(seconds)
    refuse("wait", seconds)
end

--- In a script: waits until the condition holds. The expression is evaluated at once, and again each tick.
--- The same condition is not taken twice running in one tick, so one press of a key ends one wait.
---@param condition any
function td.wait_until(condition)
    refuse("wait_until", condition)
end

--- In a script: waits for a message to its entity or to nobody in particular, or for a command.
---@param message any The type, declared before the script.
---@param timeout? number Seconds; default none.
---@return any value Nil after the timeout.
---@return integer? player Who sent a command.
function td.receive(message, timeout)
    return refuse("receive", message, timeout)
end

--- In a script: runs another one for the same entity, and waits for it to return.
---@param script any
---@param fields? table
---@return any result
function td.call(script, fields)
    return refuse("call", script, fields)
end

--- In a script, as `while td.during(condition) do ... end`: the loop is also left in the middle of a wait, as
--- soon as the condition fails. A script that it has called is then cancelled.
---@param condition any
---@return any condition
function td.during(condition)
    runner.check_condition("td.during", condition)
    return condition
end

vm.keep(runner.machine)
vm.on_loaded(function()
    if progress.scripts[1] then
        progress.version = points.version()
        systems.finish()
    end
end)
