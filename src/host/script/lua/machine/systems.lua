-- The systems that drive scripts.
--
-- A script has one that runs each tick, and a handler for each message that it or its callees may receive.
-- Called scripts are driven by their callers. If the first system is parallel, one that runs alone follows it
-- for the entities that are in a td.call.
local declare = require "systems.declare"
local ffi = require "ffi"
local make_steps = require "machine.steps"
local native = require "native"
local progress = require "machine.progress"
local read_options = require "systems.options"
local td = require "td"
local terms = require "systems.terms"
local types = require "data.types"
local vm = require "vm"

local handle = vm.handle
local now_of, gather, next_row = native.tdi_script_now, native.tdi_script_gather, native.tdi_script_next_row
local list = ffi.new("tdi_ScriptList") --[[@as any]]

--- What holds for all the systems of one script.
local SHARED_OPTIONS = { "stage", "before", "when", "real_clock", "reads", "folds", "subsystem" }

local systems = {}

--- Declares a system that runs alone, straight after the script's last one.
---@param script tdi.Script
---@param name string
---@param options table
---@param fn function
local function declare_alone(script, name, options, fn)
    for _, key in ipairs(SHARED_OPTIONS) do
        options[key] = script.options[key]
    end
    options.alone, options.after = true, script.last_system or script.options.after
    declare.system(name, options, fn).script = name == script.name and script
    script.last_system = name
end

--- Lets every script go on that waits for a message, or else that has something to do.
---@param script tdi.Script
---@param listens number the string id of the message, or 0
---@param only_callers boolean
---@param heard? tdi.TypeInfo
---@param message? any
---@param player? integer
local function resume_all(script, listens, only_callers, heard, message, player)
    local now = now_of(handle, script.real_clock)
    if not gather(handle, progress.types, script.native, now, progress.version, listens, only_callers,
        list) then
        vm.raise()
    end
    script.steps.resume_list(list, now, heard, message, player)
end

---@param script tdi.Script
---@param name string
---@param only_callers boolean
local function declare_ticks(script, name, only_callers)
    declare_alone(script, name, { every = not only_callers and script.options.every or nil }, function()
        resume_all(script, 0, only_callers)
    end)
end

---@param script tdi.Script
local function declare_parallel_ticks(script)
    local options = {}
    for key, value in pairs(script.options) do
        options[key] = value
    end
    local not_called = terms.value(types.by_id(progress.types.call), "without", false)
    options.each = { td.write(script.info.handle), not_called }
    for i, term in ipairs(script.terms) do
        options.each[i + 2] = terms.value(term.info, term.access, term.optional)
    end
    local system = declare.system(script.name, options, script.steps.resume_row)
    function system.next_row(row)
        return (next_row(handle, script.native, script.real_clock, script.calls, progress.version, row))
    end
    script.last_system = script.name
end

---@param script tdi.Script
---@param point tdi.ResumePoint a td.receive, maybe of a script that this one calls
local function declare_handler(script, point)
    local info, listens = point.message --[[@as tdi.TypeInfo]], point.listens
    script.hears[info] = true
    declare_alone(script, script.name .. " on " .. info.name, { on = info.handle }, function(message, who)
        if info.role == "command" or not who then
            resume_all(script, listens, false, info, message, who)
        elseif native.tdi_script_listens(handle, progress.types, script.native, who, listens) then
            script.steps.resume(who, now_of(handle, script.real_clock), info, message)
        end
    end)
end

--- Declares the handlers that `script` lacks for what `source` receives. A td.call whose script is not
--- certain may reach any.
---@param script tdi.Script
---@param source tdi.Script
---@param seen table<tdi.Script, boolean>
local function declare_handlers(script, source, seen)
    if seen[source] then
        return
    end
    seen[source] = true
    for _, point in ipairs(source.points) do
        if point.message and not script.hears[point.message] then
            declare_handler(script, point)
        elseif point.kind == "call" then
            for _, callee in ipairs(point.callee and { point.callee } or progress.scripts) do
                declare_handlers(script, callee, seen)
            end
        end
    end
end

--- Declares the systems of a script whose resume points are known.
---@param script tdi.Script
function systems.declare(script)
    local asked = read_options(script.name, script.options)
    for _, term in ipairs(asked.terms) do
        if term.access == "changed" then
            vm.fail("script '%s': `each` cannot hold %s; wait for a change with td.wait_until", script.name,
                terms.text(term))
        end
    end
    script.terms = asked.terms
    script.steps = make_steps(script)
    if asked.alone then
        declare_ticks(script, script.name, false)
    else
        declare_parallel_ticks(script)
        if script.calls then
            declare_ticks(script, script.name .. " calls", true)
        end
    end
    declare_handlers(script, script, {})
end

--- Declares what had to wait until all scripts were known. Removing a component tells nobody, so the entities
--- that held called scripts for it are looked for at the end of each tick.
function systems.finish()
    local count = #progress.scripts + #progress.former
    local all = ffi.new("tdi_ScriptInfo[?]", count) --[[@as any]]
    for i, former in ipairs(progress.former) do
        all[count - i] = former
    end
    for i, script in ipairs(progress.scripts) do
        all[i - 1] = script.native
        declare_handlers(script, script, {})
    end
    declare.system("td.script_orphans", { stage = "post_update", real_clock = true }, function()
        repeat
            if not native.tdi_script_gather_orphans(handle, progress.types, all, count, list) then
                vm.raise()
            end
            for i = 0, list.count - 1 do
                if td.alive(list.entities[i]) then
                    td.despawn(list.entities[i])
                end
            end
        until list.count == 0
    end).script = false
end

return systems
