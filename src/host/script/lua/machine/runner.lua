-- Takes one entity's script, and those that it has called, from one wait to the next.
--
-- A compiled body is called as body(machine, point, e, s, columns...), where `point` is 0 or the number of
-- the resume point. It calls the functions of `machine` where its text waited: see machine/emit.c.
local native = require "native"
local observe = require "systems.observe"
local points = require "machine.points"
local progress = require "machine.progress"
local td = require "td"
local types = require "data.types"
local vm = require "vm"

local MAX_DEPTH, MAX_SECONDS = 64, 1e9
local NEVER = math.huge
--- The `wake` of a script whose body runs. Adding the component again clears it.
local RUNNING = -1

local handle, state, progress_of = vm.handle, vm.state, progress.of
local now_of, span_of, visit = native.tdi_script_now, native.tdi_script_span, native.tdi_script_visit

---@alias tdi.ScriptOutcome "waits"|"returned"|"cancelled"

--- A script's progress while its body runs, since the world's memory may move meanwhile.
---@class tdi.ScriptFrame
---@field depth integer 1 for a script that nobody has called
---@field script? tdi.Script
---@field host number the entity that has its component
---@field due number
---@field child number
---@field counters number[]
---@field stopped tdi.ResumePoint|false where it has stopped to wait

---@type tdi.ScriptFrame[]
local frames = {}
for depth = 1, MAX_DEPTH + 1 do
    frames[depth] = { depth = depth, host = 0, due = 0, child = 0, counters = {}, stopped = false }
end

--- What the scripts of one entity share. Nothing in it is used from one entity to the next.
local run = {
    frame = frames[1],
    owner = 0,
    now = 0,
    real_clock = false,
    parallel = false,
    wake = 0,
    listens = 0,
    --- The text of the td.wait_until that was passed last.
    passed = "",
    --- The type of the message that has come and has not been taken, its value, and who sent it.
    ---@type tdi.TypeInfo|false
    heard = false,
    ---@type any
    message = false,
    ---@type integer|false
    player = false,
}

local machine = {}
local runner = { machine = machine }

--- Keeps from --explain what a script need not declare: the engine's own steps, and its callees.
---@param muted boolean
local function mute(muted)
    if observe.enabled then
        observe.muted = muted
    end
end

--- Ends the script that `caller` has started on `child`, and all that this has called in turn.
---@param caller number
---@param child number
local function cancel(caller, child)
    local script = progress.callee(caller, child)
    if script then
        local saved = progress_of(script, child)
        local grandchild = saved and tonumber(saved.child) or 0
        td.despawn(child)
        cancel(child, grandchild)
    end
end

---@param frame tdi.ScriptFrame
local function cancel_child(frame)
    if not run.parallel then -- which may not touch it, and leaves it to the search for orphans
        cancel(frame.host, frame.child)
    end
    frame.child = 0
end

--- Precedes the steps of an entity's script in a system that runs alone.
---@param script tdi.Script
---@param entity number
---@param now number
---@param heard? tdi.TypeInfo the type of a message that has come
---@param message? any
---@param player? integer
function runner.begin_alone(script, entity, now, heard, message, player)
    run.owner, run.now, run.real_clock, run.parallel = entity, now, script.real_clock, false
    run.heard, run.message, run.player = heard or false, message or false, player or false
    run.passed, state.fuel = "", vm.fuel
    visit(handle, entity)
    if observe.enabled then
        observe.script(entity)
    end
end

--- The same for a row of a parallel system, which never runs a called script.
---@param script tdi.Script
---@param entity number
---@param now number
function runner.begin_row(script, entity, now)
    run.owner, run.now, run.real_clock, run.parallel, run.heard = entity, now, script.real_clock, true, false
    run.passed = ""
end

--- For a script whose entity does not match its `each`.
---@return tdi.ScriptOutcome
function runner.stand_still()
    run.wake, run.listens = 0, 0
    return "waits"
end

--- Precedes a call of a script's body: fills its frame, and marks it as running.
---@param depth integer
---@param script tdi.Script
---@param host number
---@param saved any a tdi_ScriptProgress *
---@return integer point
function runner.enter(depth, script, host, saved)
    local frame = frames[depth]
    local point = points.find(script, saved, frame.counters)
    run.frame, frame.script, frame.host, frame.stopped = frame, script, host, false
    frame.due, frame.child = saved.due, tonumber(saved.child) --[[@as number]]
    if point and (saved.real_clock == 1) ~= run.real_clock then
        frame.due = frame.due - now_of(handle, not run.real_clock) + run.now
    end
    saved.wake = RUNNING
    mute(depth > 1)
    if frame.child ~= 0 and not (point and point.kind == "call") then
        cancel_child(frame)
    end
    return point and point.number or 0
end

--- Follows it, and saves its place. Removing the component of one that has returned is left to the caller.
---@param depth integer
---@param saved any a tdi_ScriptProgress *, or nil if the component has gone meanwhile
---@return tdi.ScriptOutcome
function runner.leave(depth, saved)
    local frame = frames[depth]
    local point = frame.stopped
    mute(true)
    if not saved or saved.wake ~= RUNNING then
        cancel_child(frame)
        return "cancelled"
    elseif not point then
        return "returned"
    end
    points.save(point, saved, frame.counters)
    saved.due, saved.child, saved.real_clock = frame.due, frame.child, run.real_clock and 1 or 0
    saved.wake, saved.listens = run.wake, run.listens
    return "waits"
end

--- Makes an entity that holds a script.
---@param what string the calling function, for messages
---@param value any should be a script
---@param fields? table
---@param frame? tdi.ScriptFrame its caller
---@return number entity
function runner.spawn(what, value, fields, frame)
    local info = value ~= nil and types.of(value) or nil
    local script = progress.by_info[info]
    if not script then
        vm.fail("%s was given %s; expected a script made by td.script%s", what,
            info and "the " .. info.role .. " " .. info.name or vm.show(value),
            value == nil and ". If it is declared later or calls itself, write `local Name` first" or "")
    end
    local entity = native.tdi_script_spawn(handle, progress.types, script.id,
        frame and frame.script.id or 0, frame and frame.host or 0)
    if entity == 0 then
        vm.raise()
    end
    td.add(entity, value, fields)
    return entity
end

---@param what string
---@param seconds any
---@return number due
local function due_after(what, seconds)
    if type(seconds) ~= "number" or not (seconds >= 0 and seconds <= MAX_SECONDS) then
        vm.fail("%s is %s; expected 0 to 1e9 seconds", what, vm.show(seconds))
    end
    return run.now + span_of(handle, seconds)
end

--- Notes that the running script waits.
---@param number integer of the resume point
---@param wake number
---@param listens number
---@return false
local function stop(number, wake, listens)
    local point = run.frame.script.points[number]
    run.frame.stopped, run.wake, run.listens = point, point.during and 0 or wake, listens
    return false
end

--- Whether neither the script nor any of its callers has been removed or started again.
---@param depth integer
---@return boolean
local function still_runs(depth)
    local saved = progress_of(frames[depth].script, frames[depth].host)
    return saved and saved.wake == RUNNING and (depth == 1 or still_runs(depth - 1))
end

--- Begins td.wait(seconds). The compiled form of td.wait() passes 0.
---@param seconds any
function machine.wait(seconds)
    run.frame.due = due_after("the time for td.wait", seconds)
end

---@param number integer
---@return boolean over
function machine.wait_over(number)
    return run.now >= run.frame.due or stop(number, run.frame.due, 0)
end

--- Catches a habit from other engines, which would otherwise always count as true.
---@param what string
---@param condition any
function runner.check_condition(what, condition)
    if type(condition) == "function" then
        vm.fail("%s was given a function; write the condition itself, which is evaluated again each tick",
            what)
    end
end

--- The same condition is not taken twice running, so that one press of a key turns one page.
---@param number integer
---@param condition any
---@return boolean over
function machine.wait_until_over(number, condition)
    runner.check_condition("td.wait_until", condition)
    local text = run.frame.script.points[number].text
    if not condition or text == run.passed then
        return (stop(number, 0, 0))
    end
    run.passed = text
    return true
end

--- Begins td.receive. The resume point knows the message.
---@param _ any
---@param timeout any
function machine.receive(_, timeout)
    run.frame.due = timeout == nil and NEVER or due_after("the timeout for td.receive", timeout)
end

---@param number integer
---@return boolean over
---@return any message
---@return integer? player
function machine.receive_over(number)
    local frame = run.frame
    local point = frame.script.points[number]
    if run.heard == point.message then
        run.heard = false
        return true, run.message, run.player or nil
    end
    return run.now >= frame.due or stop(number, frame.due, point.listens)
end

--- Begins td.call.
---@param script any
---@param fields? table
function machine.call(script, fields)
    local frame = run.frame
    if frame.depth > MAX_DEPTH then
        vm.fail("td.call is nested more than %d deep, which looks like an endless recursion", MAX_DEPTH)
    end
    if run.parallel or still_runs(frame.depth) then
        mute(true)
        frame.child = runner.spawn("td.call", script, fields, frame)
    end
end

---@param number integer
---@return boolean over
---@return any value
function machine.call_over(number)
    local frame = run.frame
    if run.parallel then
        return (stop(number, 0, 0))
    end
    local callee, outcome, value = progress.callee(frame.host, frame.child), "cancelled", nil
    if callee then
        outcome, value = callee.steps.step(frame.depth + 1, frame.child, run.owner)
        run.frame = frame
    end
    if outcome == "waits" then
        return (stop(number, run.wake, run.listens))
    end
    local kind = vm.kind_of(value)
    if kind and kind.is_reference then
        value = td.copy(value) -- it may be a part of the callee's fields, which end here
    end
    cancel_child(frame)
    mute(frame.depth > 1)
    return still_runs(frame.depth) or stop(number, 0, 0), value
end

--- Leaves a wait because the condition of td.during has failed.
function machine.leave()
    mute(true)
    cancel_child(run.frame)
    mute(run.frame.depth > 1)
end

---@param value any
---@param what string
---@return number
local function loop_number(value, what)
    local number = type(value) == "string" and vm.env.tonumber(value) or value
    if type(number) ~= "number" or number ~= number then
        vm.fail("'for' %s must be a number, not %s", what, vm.show(value))
    end
    return number + 0
end

--- Checks the head of a numeric loop that holds a wait, as Lua would.
---@param first any
---@param limit any
---@param step any
---@return number first
---@return number limit
---@return number step
function machine.begin_loop(first, limit, step)
    return loop_number(first, "initial value"), loop_number(limit, "limit"), (loop_number(step, "step"))
end

--- Hands over the counters of a loop that the script waits in.
---@param depth integer
---@param at number
---@param limit number
---@param step number
function machine.keep_loop(depth, at, limit, step)
    local counters = run.frame.counters
    counters[3 * depth - 2], counters[3 * depth - 1], counters[3 * depth] = at, limit, step
end

---@param depth integer
---@return number at
---@return number limit
---@return number step
function machine.loop(depth)
    local counters = run.frame.counters
    return counters[3 * depth - 2], counters[3 * depth - 1], counters[3 * depth]
end

return runner
