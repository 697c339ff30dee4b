-- Systems: the rules.
local arguments = require "arguments"
local declare = require "systems.declare"
local expect = require "systems.expect"
local native = require "native"
local running = require "systems.running"
local start = require "systems.start"
local vm = require "vm"

---@class td
local td = require "td"

local state, fold = vm.state, native.td_fold

--- What a system touches, and when it runs. With none of `each`, `reads`, `writes`, `sends` and `folds` it
--- runs alone. A list of one may be given as that item.
---@class td.SystemOptions
---@field each? any[] Components and terms: it is called for each matching entity, on every core.
---@field reads? any[] Singletons, and components that it reads through `td.get`, `td.query` or `td.near`.
---@field writes? any[] What a system without `each` writes.
---@field sends? any[] Messages for `td.send`.
---@field folds? td.Fold[] Numbers in singletons that it adds to with `td.fold`.
---@field alone? boolean Lifts every limit: it may touch anything, and changes take effect at once.
---@field on? any A message or command: the function is called for each one.
---@field stage? "pre_update"|"update"|"physics"|"post_update" Default "update".
---@field before? string|string[] Names of systems; otherwise the order is that of declaration.
---@field after? string|string[] Names of systems.
---@field when? fun(): any The system is skipped while this gives false or nil.
---@field every? integer Runs every so many ticks; with `each`, entities are spread over them.
---@field substeps? integer Runs so many times a tick.
---@field group? string Systems of one group take each sub-step together.
---@field real_clock? boolean Ignores the game clock's scale, and runs while the game is paused.
---@field batch_rows? integer The most entities that a thread takes at once. Fewer spread costly ones better.
---@field subsystem? string For the schedule "pinned".

--- A number in a singleton that a system adds to.
---@class td.Fold

--- The seconds that this call of a system stands for.
---@type number
td.dt = 1 / native.tdi_vm_tick_rate(vm.handle)

--- Declares a rule, which runs once a tick. With `each`, the function gets the entity and then a value for
--- each term but `td.with` and `td.without`; a component without fields gives `true`. With `on` it gets the
--- message after the entity, or without `each` as `td.on` describes.
---@param name string Unique. It seeds the system's random numbers.
---@param options td.SystemOptions
---@param fn fun(...: any)
---@overload fun(name: string, fn: fun())
function td.system(name, options, fn)
    vm.require_loading("td.system")
    if fn == nil and type(options) ~= "table" then
        options, fn = {}, options --[[@as any]]
    elseif type(options) ~= "table" then
        vm.fail("td.system: the options must be a table, not %s", vm.show(options))
    end
    if type(name) ~= "string" then
        vm.fail('td.system: it needs a name first, as in td.system("play", function() ... end)')
    end
    declare.system(name, options, expect.callback(fn, "td.system", "the last argument"))
end

---@type table<string, integer>
local handler_counts = {}

--- Calls the function for each message, with the message and its target, or for each command, with the
--- command and its player. It runs alone. In the view it is called for each event instead.
---@param what any A message, command or event.
---@param fn fun(value: any, who: integer?)
function td.on(what, fn)
    local info = require("data.types").of(what)
    expect.callback(fn, "td.on", "the second argument")
    if info and info.role == "event" then
        if vm.role == "view" then
            require("view.events").listen(info, fn)
        else
            vm.require_loading("td.on")
        end
        return
    elseif vm.role == "view" and not vm.loading then
        expect.type(what, "td.on in the view", "event")
    end
    vm.require_loading("td.on")
    local name = "on " .. expect.type(what, "td.on", "message", "command").name
    handler_counts[name] = (handler_counts[name] or 0) + 1
    declare.system(handler_counts[name] > 1 and name .. " " .. handler_counts[name] or name, { on = what },
        fn)
end

--- Has the function make the state of a new game, before its first tick. A reload does not call it again.
---@param fn fun()
function td.start(fn)
    vm.require_loading("td.start")
    start.functions[#start.functions + 1] = expect.callback(fn, "td.start", "its argument")
end

--- Fails the tick with this message, even inside `pcall`.
---@param message string
function td.fail(message)
    vm.fatal("%s", arguments.text(message, "td.fail", "message"))
end

--- Lets the running call of a rule take this many loop turns and function calls in all, instead of ten
--- million.
---@param turns integer At most 2,000,000,000.
function td.limit_loops(turns)
    vm.limit_loops(arguments.integer(turns, "td.limit_loops", "turns", 1, 2e9))
end

---@param kind string
---@param singleton any
---@param field any
---@return td.Fold
local function make_fold(kind, singleton, field)
    local info = expect.type(singleton, "td." .. kind, "singleton")
    local text = string.format("td.%s(%s, %q)", kind, info.name,
        arguments.text(field, "td." .. kind, "field"))
    return vm.opaque({ name = "fold", fold =
        { kind = kind, singleton = singleton, info = info, field = field } },
        text) --[[@as td.Fold]]
end

--- For a system's `folds`: `td.fold` adds to this field.
---@param singleton any
---@param field string Such as "kills" or "centre.x".
---@return td.Fold
function td.sum(singleton, field)
    return make_fold("sum", singleton, field)
end

--- For a system's `folds`: `td.fold` lowers this field to its value.
---@param singleton any
---@param field string
---@return td.Fold
function td.min(singleton, field)
    return make_fold("min", singleton, field)
end

--- For a system's `folds`: `td.fold` raises this field to its value.
---@param singleton any
---@param field string
---@return td.Fold
function td.max(singleton, field)
    return make_fold("max", singleton, field)
end

--- Adds a value to one of the system's `folds`. The singleton changes when the system ends.
---@param singleton any
---@param field string
---@param value number
function td.fold(singleton, field, value)
    local fields = running.system.folds[singleton]
    local number = fields and fields[field]
    if not number then
        vm.fail("td.fold: the system has not declared this fold; add td.sum(%s, %s), or td.min or td.max, to "
            .. "its `folds`", expect.type(singleton, "td.fold", "singleton").name, vm.show(field))
    end
    fold(state.world, number, arguments.number(value, "td.fold", "value"))
    vm.check()
end

vm.on_loaded(function()
    local has_rules = vm.owner and require("sources").exists("sim.lua")
    if has_rules and not native.tdi_lua_install_physics(vm.handle) then
        vm.raise()
    end
end)
