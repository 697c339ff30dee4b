-- The places at which a script can go on, and finding one again after its code has changed.
local ffi = require "ffi"
local native = require "native"
local progress = require "machine.progress"
local types = require "data.types"
local vm = require "vm"

--- machine/describe.c writes the fields up to `target`.
---@class tdi.ResumePoint
---@field kind "wait"|"wait_until"|"receive"|"call"|"label"|"unusable_label"
---@field line integer
---@field label string the nearest above it, or ""
---@field text string of the wait, without spacing and comments
---@field context integer a hash of the statement before it
---@field loops string[] the counted loops around it, from the outermost
---@field during? boolean whether it is inside td.during
---@field target? any the message or script, where the text names it
---@field number integer what the compiled body knows it by
---@field id number of its label and text
---@field occurrence integer among those with that id
---@field label_id number
---@field loop_ids number[]
---@field message? tdi.TypeInfo
---@field listens number the string id of the message's name, or 0
---@field callee? tdi.Script

local resize_loops = native.tdi_script_resize_loops

local points = {}

---@param point tdi.ResumePoint
---@param script tdi.Script
local function resolve_target(point, script)
    local info = point.target ~= nil and types.of(point.target) or nil
    if point.kind == "call" then
        script.calls, point.callee = true, info and progress.by_info[info]
    elseif point.kind == "receive" then
        if not info or info.role ~= "message" and info.role ~= "command" then
            error(string.format("%s:%d: td.receive was given %s; expected a message or a command that is "
                .. "declared before the script", string.match(script.where, "^(.*):"), point.line,
                info and "the " .. info.role .. " " .. info.name or vm.show(point.target)), 0)
        end
        point.message, point.listens = info, progress.id(info.name)
    end
end

--- A context that two waits share cannot tell them apart, and becomes 0.
---@param alike tdi.ResumePoint[]
local function drop_shared_contexts(alike)
    local counts = {}
    for _, point in ipairs(alike) do
        counts[point.context] = (counts[point.context] or 0) + 1
    end
    for _, point in ipairs(alike) do
        point.context = counts[point.context] == 1 and point.context or 0
    end
end

--- Gives a script its resume points.
---@param script tdi.Script
---@param described table[] from its compiled text
function points.build(script, described)
    script.points, script.points_by_id = {}, {}
    for number, source in ipairs(described) do
        local point = { number = number, loop_ids = {}, listens = 0 }
        for key, value in pairs(source) do
            point[key] = value
        end
        point.label_id = progress.id(point.label)
        point.id = progress.id(point.label == "" and point.text or "::" .. point.label .. ":: " .. point.text)
        for depth, name in ipairs(point.loops) do
            point.loop_ids[depth] = progress.id(name)
        end
        local alike = script.points_by_id[point.id] or {}
        point.occurrence = #alike + 1
        alike[point.occurrence], script.points[number], script.points_by_id[point.id] = point, point, alike
        resolve_target(point, script)
    end
    for _, alike in pairs(script.points_by_id) do
        drop_shared_contexts(alike)
    end
end

--- A number that changes with anything that could change where, or until when, some script waits.
---@return number
function points.version()
    local sum = 1
    for _, script in ipairs(progress.scripts) do
        for _, point in ipairs(script.points) do
            local line = string.format("%s %.0f %d %.0f %.0f %s %s %s", script.name, point.id,
                point.occurrence, point.context, point.listens, tostring(point.during),
                tostring(script.real_clock), table.concat(point.loops, ","))
            sum = sum + native.tdi_script_hash(line, #line)
        end
    end
    return sum
end

-- The next two recur rather than loop: LuaJIT unrolls that, but gives up on code around so short a loop.

--- Copies the counters of the loops around a point. Loops that are no longer there are passed over.
---@param point tdi.ResumePoint
---@param saved any a tdi_ScriptProgress *
---@param counters number[] three for each loop
---@param depth integer of the first loop that lacks them
---@param index integer of the first saved loop that may have them, from 0
---@return boolean found whether every loop had its counters
local function load_counters(point, saved, counters, depth, index)
    local id = point.loop_ids[depth]
    if not id or index >= saved.loop_count then
        return not id
    end
    local loop = saved.loops[index]
    if tonumber(loop.name) == id then
        counters[3 * depth - 2], counters[3 * depth - 1], counters[3 * depth] = loop.at, loop.limit, loop.step
        depth = depth + 1
    end
    return not point.loop_ids[depth] or (load_counters(point, saved, counters, depth, index + 1))
end

---@param point tdi.ResumePoint
---@param saved any
---@param counters number[]
---@param depth integer of the innermost loop to save, 1 or more
local function save_counters(point, saved, counters, depth)
    local loop = saved.loops[depth - 1]
    loop.name = point.loop_ids[depth]
    loop.at, loop.limit, loop.step = counters[3 * depth - 2], counters[3 * depth - 1], counters[3 * depth]
    if depth > 1 then
        save_counters(point, saved, counters, depth - 1)
    end
end

--- Writes the place at which a script waits.
---@param point tdi.ResumePoint
---@param saved any a tdi_ScriptProgress *
---@param counters number[]
function points.save(point, saved, counters)
    local count = #point.loop_ids
    if saved.loop_count ~= count and not resize_loops(vm.handle, saved, count) then
        vm.raise()
    elseif count > 0 then
        save_counters(point, saved, counters, count)
    end
    saved.point, saved.occurrence, saved.context = point.id, point.occurrence, point.context
    saved.label, saved.version = point.label_id, progress.version
end

--- Of waits that read the same, prefers the one that still follows the same statement.
---@param alike tdi.ResumePoint[]
---@param saved any
---@return tdi.ResumePoint?
local function choose(alike, saved)
    for _, point in ipairs(alike) do
        if point.context ~= 0 and point.context == saved.context then
            return point
        end
    end
    return alike[saved.occurrence]
end

---@param script tdi.Script
---@param saved any
---@param counters number[]
---@return tdi.ResumePoint? label nil for the top
local function restart(script, saved, counters)
    local label
    for _, point in ipairs(script.points) do
        if point.kind == "label" and point.label_id == tonumber(saved.label) and not label then
            label = load_counters(point, saved, counters, 1, 0) and point or nil
        end
    end
    local text = ffi.string(native.tdi_script_id_text(tonumber(saved.point)))
    native.tdi_script_warn(vm.handle, string.format("%s: the script %s has lost its place%s, and starts "
        .. "again at %s", script.where, script.name, text ~= "" and " (" .. text .. ")" or "",
        label and "::" .. label.label .. "::" or "the top"))
    return label
end

--- Where a script goes on: at its wait, at a label if an edit has lost that, or with nil at the top.
---@param script tdi.Script
---@param saved any a tdi_ScriptProgress *
---@param counters number[] receives those of the loops around that point
---@return tdi.ResumePoint?
function points.find(script, saved, counters)
    local id = tonumber(saved.point)
    if id == 0 then
        return nil
    end
    local alike, point = script.points_by_id[id], nil
    if alike then
        local unchanged = tonumber(saved.version) == progress.version
        point = unchanged and alike[saved.occurrence] or choose(alike, saved)
    end
    if point and load_counters(point, saved, counters, 1, 0) then
        return point
    end
    return (restart(script, saved, counters))
end

return points
