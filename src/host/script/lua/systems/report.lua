-- What --explain prints: for each system that runs alone, the declaration that would do for what it was seen
-- to touch, and what stands between it and every core.
local ffi = require "ffi"
local native = require "native"
local output = require "output"
local running = require "systems.running"
local terms = require "systems.terms"
local types = require "data.types"
local vm = require "vm"

local format, concat = string.format, table.concat

local report = {}

---@class tdi.Note
---@field kind string
---@field info tdi.TypeInfo
---@field text string
---@field where string

---@param text string
---@return any info nil unless the text is a number
local function type_numbered(text)
    local id = tonumber(text) --[[@as integer?]]
    return id and types.by_id(id)
end

---@param system tdi.System
---@return tdi.Note[]
local function notes_of(system)
    local notes = {}
    for index = 0, math.huge do
        local what = native.tdi_lua_observation(vm.handle, system.entry, index, false)
        if what == nil then
            break
        end
        local kind, text = string.match(ffi.string(what), "^(%S+) ?(.*)")
        notes[index + 1] = { kind = kind, text = text, info = type_numbered(text),
            where = ffi.string(native.tdi_lua_observation(vm.handle, system.entry, index, true)) }
    end
    return notes
end

--- Its `each`, or the terms of the one query that it loops over.
---@param system tdi.System
---@param notes tdi.Note[]
---@return tdi.Term[]
local function terms_of(system, notes)
    local list = {}
    for i, term in ipairs(system.script and system.script.terms or system.terms) do
        list[i] = { info = term.info, access = term.access, optional = term.optional }
    end
    for _, note in ipairs(notes) do
        if note.kind == "loop" and not list[1] then
            for id, access, optional in string.gmatch(note.text, "(%d+) (%a+) (%a+)") do
                list[#list + 1] = { info = type_numbered(id), access = access, optional = optional == "true" }
            end
        end
    end
    return list
end

---@class tdi.Declaration
---@field each tdi.Term[]
---@field reads table<string, boolean>
---@field writes table<string, boolean>
---@field sends table<string, boolean>
---@field obstacles string[]
---@field remarks string[]
---@field written_elsewhere table<tdi.TypeInfo, boolean> on an entity that it was not visiting
---@field stays_alone boolean? no declaration would do

---@param found tdi.Declaration
---@param note tdi.Note
local function add_own_access(found, note)
    local writing = note.kind == "write_own"
    for _, term in ipairs(found.each) do
        if term.info == note.info then
            term.access = writing and "write" or term.access == "with" and "read" or term.access
            return
        end
    end
    if writing and not found.written_elsewhere[note.info] then
        found.each[#found.each + 1] = { info = note.info, access = "write", optional = true, gives = true }
    elseif not writing then
        found.reads[note.info.name] = true
    end
end

---@param found tdi.Declaration
---@param note tdi.Note
local function add_note(found, note)
    -- A td.state() is named after its module and its variable.
    local name = note.info and string.gsub(note.info.name, "^.+__", "") or ""
    if note.kind == "read_own" or note.kind == "write_own" then
        add_own_access(found, note)
    elseif note.kind == "read" or note.kind == "send" then
        found[note.kind .. "s"][name] = true
    elseif note.kind == "write" then
        found.writes[name] = true
        found.obstacles[#found.obstacles + 1] = format(note.info.role == "singleton"
            and "%s: it writes the singleton %s; add to it with td.fold(), or send a message"
            or "%s: it writes the %s of another entity; send that entity a message", note.where, name)
    elseif note.kind == "second_loop" then
        found.obstacles[#found.obstacles + 1] = note.where .. ": it has a second loop; make each a system"
    elseif note.kind == "use_spawned" then
        found.stays_alone = true
        found.obstacles[#found.obstacles + 1] = note.where
            .. ": it uses an entity that it has just spawned; give td.spawn the values instead"
    elseif note.kind == "change" then
        found.remarks[#found.remarks + 1] =
            format("%s: its %s would take effect at the end of the stage, not at once", note.where, note.text)
    end
end

--- What else would be different on every core.
---@param system tdi.System
---@param found tdi.Declaration
---@param notes tdi.Note[]
local function add_differences(system, found, notes)
    local written = {}
    for _, term in ipairs(found.each) do
        written[term.info] = term.access == "write"
    end
    for _, note in ipairs(notes) do
        if note.kind == "read" and written[note.info] then
            found.remarks[#found.remarks + 1] = format("%s: it would see the %s of other entities as it was "
                .. "before the system began", note.where, note.info.name)
        elseif note.kind == "loop" and not system.terms[1] then
            found.remarks[#found.remarks + 1] = note.where .. ": the body of this loop would become the "
                .. "function, so no turn may depend on another, as by `break` or a running total"
        end
    end
end

--- The declaration of a system that runs once, which reads and writes what its loop did.
---@param found tdi.Declaration
local function drop_each(found)
    for _, term in ipairs(found.each) do
        if term.access ~= "with" and term.access ~= "without" then
            found[term.access == "write" and "writes" or "reads"][term.info.name] = true
        end
    end
    found.each = {}
end

---@param system tdi.System
---@param found tdi.Declaration
---@return string
local function declaration_text(system, found)
    local parts, each = { system.on and "on = " .. system.on.name }, {}
    for i, term in ipairs(found.each) do
        each[i] = terms.text(term)
    end
    parts[#parts + 1] = each[1] and "each = { " .. concat(each, ", ") .. " }"
    for name in pairs(found.writes) do
        found.reads[name] = nil
    end
    for _, list in ipairs { "reads", "writes", "sends" } do
        parts[#parts + 1] = next(found[list]) and list .. " = { " .. concat(vm.names(found[list]), ", ")
            .. " }"
    end
    return "{ " .. concat(parts, ", ") .. " }"
end

---@param system tdi.System
---@param notes tdi.Note[]
---@return string[]
local function lines_for(system, notes)
    local found = { each = terms_of(system, notes), reads = {}, writes = {}, sends = {}, obstacles = {},
        remarks = {}, written_elsewhere = {} }
    for _, note in ipairs(notes) do
        if note.kind == "write" then
            found.written_elsewhere[note.info] = true
        end
    end
    for _, note in ipairs(notes) do
        if not (system.script and note.info == system.script.info) then
            add_note(found, note)
        end
    end
    local visits, blocked = found.each[1] ~= nil or system.script, found.obstacles[1] ~= nil
    if visits and blocked and not system.terms[1] and not system.script then
        drop_each(found)
    elseif visits and not blocked then
        add_differences(system, found, notes)
    end
    if not (blocked or found.each[1] or next(found.reads) or next(found.writes) or next(found.sends)) then
        return { "  It touched no component or singleton." }
    end
    local stuck = visits and blocked or found.stays_alone
    local verdict = stuck and "It was seen to need:"
        or visits and "With this it would run on every core:"
        or "With this it would run beside other systems:"
    local lines = { "  " .. verdict, "    " .. declaration_text(system, found) }
    if stuck then
        lines[3] = "  What keeps it from running on every core:"
        for _, obstacle in ipairs(found.obstacles) do
            lines[#lines + 1] = "    " .. obstacle
        end
    end
    for _, remark in ipairs(found.remarks) do
        lines[#lines + 1] = "  " .. remark
    end
    return lines
end

function report.print()
    local folder, any = ffi.string(native.tdi_vm_folder(vm.handle)), false
    for _, system in ipairs(running.declared) do
        if system.alone and system.script ~= false then
            any = true
            local notes = notes_of(system)
            output.line(format("%s/%s: system '%s' runs alone.", folder, system.where, system.name))
            output.line(notes[1] and concat(lines_for(system, notes), "\n") or "  It was never called.")
        end
    end
    if not any then
        output.line("No Lua system runs alone.")
    end
end

return report
