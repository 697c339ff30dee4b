-- Writes the functions that call one script's body. Each script gets its own, since LuaJIT compiles a call
-- for the function that it saw, and cannot return into a function that takes `...`.
local ffi = require "ffi"
local native = require "native"
local progress = require "machine.progress"
local refs = require "data.refs"
local runner = require "machine.runner"
local running = require "systems.running"
local td = require "td"
local vm = require "vm"

local format, concat = string.format, table.concat

local TEMPLATE = [[
local script, parts, get, runner, progress_of, td, state, cast, pointer, now_of, handle, current = ...
local body, machine, enter, leave = script.body, runner.machine, runner.enter, runner.leave
local begin_alone, begin_row, has = runner.begin_alone, runner.begin_row, td.has
local component, offset, real_clock = script.info.handle, script.native.offset, script.real_clock

local function step(depth, host, entity)
    local saved = progress_of(script, host)
    if not saved then
        return "cancelled"
    elseif not (%s) then
        return (runner.stand_still())
    end
    local point = enter(depth, script, host, saved)
    local value = body(machine, point, entity, (get(host))%s)
    return leave(depth, progress_of(script, host)), value
end

local function resume(entity, now, heard, message, player)
    begin_alone(script, entity, now, heard, message, player)
    if step(1, entity, entity) == "returned" then
        td.remove(entity, component)
    end
end

local function resume_list(list, now, heard, message, player)
    for i = 0, list.count - 1 do
        state.row = i
        resume(list.entities[i], now, heard, message, player)
    end
end

local function resume_row(entity, s%s)
    local saved = cast(pointer, s.hidden_address + offset)
    begin_row(script, entity, now_of(handle, real_clock))
    current.info, current.entity, current.added_again = script.info, entity, false
    body(machine, enter(1, script, entity, saved), entity, s%s)
    if leave(1, saved) == "returned" and not current.added_again then
        td.remove(entity, component)
    end
end

return { step = step, resume = resume, resume_list = resume_list, resume_row = resume_row }
]]

--- `resume` lets an entity's script go on in a system that runs alone, maybe with a message that has come:
--- its type, its value and its player. `resume_list` does so for a tdi_ScriptList, and `resume_row` is the
--- function of a parallel system. `step` runs the body once, for the script of `entity` or one that this has
--- called.
---@class tdi.ScriptSteps
---@field step fun(depth: integer, host: number, entity: number): tdi.ScriptOutcome, any
---@field resume fun(entity: number, now: number, heard?: tdi.TypeInfo, message?: any, player?: integer)
---@field resume_list fun(list: any, now: number, heard?: tdi.TypeInfo, message?: any, player?: integer)
---@field resume_row fun(entity: number, s: any, ...: any)

---@param script tdi.Script
---@return tdi.ScriptSteps
return function(script)
    local parts, tests, fetched, given = {}, { "true" }, {}, {}
    for i, term in ipairs(script.terms) do
        local has, has_fields = format("has(entity, parts[%d])", 2 * i), term.info.size > 0
        parts[2 * i - 1], parts[2 * i] = has_fields and refs.getter(term.info), term.info.handle
        if not term.optional then
            tests[#tests + 1] = term.access == "without" and "not " .. has or has
        end
        if term.gives then
            given[#given + 1] = ", column" .. i
            fetched[#given] = has_fields and format(", (parts[%d](entity))", 2 * i - 1)
                or ", " .. has .. " or nil"
        end
    end
    local text = format(TEMPLATE, concat(tests, " and "), concat(fetched), concat(given), concat(given))
    return (vm.compile(text, "script", script, parts, refs.getter(script.info), runner, progress.of, td,
        vm.state, ffi.cast, ffi.typeof("tdi_ScriptProgress *"), native.tdi_script_now, vm.handle,
        running.script))
end
