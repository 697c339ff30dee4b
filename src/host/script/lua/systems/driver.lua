-- Writes the function that C calls for each batch of a system. Each system gets its own, since LuaJIT
-- compiles a loop for the function that it saw it call.
local c = require "generated.c"
local ffi = require "ffi"
local refs = require "data.refs"
local running = require "systems.running"
local td = require "td"
local traces = require "systems.traces"
local types = require "data.types"
local vm = require "vm"

local format, concat = string.format, table.concat

local TEMPLATE = [[
local fn, system, running, td, state, cast, address, bytes, handles, message, anchor, parts = ...
local tonumber = tonumber
local function number_of(pointer) return (tonumber(cast(address, pointer))) end
%s
return function()
    local batch = state.batch
    running.system, td.dt = system, batch.dt
    %s
end
]]

-- Addresses enter the loop as numbers: a pointer would be boxed, once for each batch. Negative rows are the
-- empty turns that systems/traces.lua may ask for.
local LOOP = [[
    local entities, first, last = number_of(batch.entities), anchor.first_row, batch.count - 1
    batch, anchor.first_row = nil, 0
    for row = first, last do
        if row >= 0 then
            state.row, state.fuel = row, %d
            %s
            fn(%s)
        end
    end]]

local SPARSE_LOOP = [[
    local entities, row = cast(handles, batch.entities), anchor.first_row
    row, anchor.first_row = row < 0 and row or system.next_row(0), 0
    while row < batch.count do
        if row >= 0 then
            state.row, state.fuel = row, %d
            %s
            fn(%s)
        end
        row = row < -1 and row + 1 or system.next_row(row + 1)
    end]]

--- Lists of source text, and the values that it names part1, part2 and so on.
---@class tdi.DriverCode
---@field parts any[]
---@field locals string[]
---@field before string[] once a batch
---@field each string[] once an entity
---@field arguments string[]

---@param code tdi.DriverCode
---@param value any
---@return string name
local function add_part(code, value)
    local number = #code.parts + 1
    code.parts[number] = value
    code.locals[number] = format("local part%d = parts[%d]", number, number)
    return "part" .. number
end

--- A row of a parallel system cannot move, so one lasting reference can be pointed at each in turn.
---@param code tdi.DriverCode
---@param term tdi.Term
---@param column integer
---@return string value
local function follow_rows(code, term, column)
    local cursor = add_part(code, refs.cursor(term.info, term.access == "write" and "write" or "read"))
    local rows = add_part(code, ffi.typeof("uint8_t (*)[$]", term.info.size))
    code.before[#code.before + 1] =
        format("local rows%d = number_of(batch.source.columns[%d])", column, column)
    code.each[#code.each + 1] =
        format("%s.hidden_address = cast(bytes, cast(%s, rows%d) + row)", cursor, rows, column)
    if not term.optional then
        return cursor
    end
    code.before[#code.before + 1] =
        format("local value%d = rows%d ~= 0 and %s or nil", column, column, cursor)
    return "value" .. column
end

---@param code tdi.DriverCode
---@param system tdi.System
local function add_terms(code, system)
    for i, term in ipairs(system.terms) do
        local value
        if not term.gives then
            value = nil
        elseif term.info.size == 0 then
            value = term.optional and format("%s(entity, %s) or nil", add_part(code, td.has),
                add_part(code, term.info.handle)) or "true"
        elseif system.alone then
            value = format("(%s(entity))", add_part(code, refs.getter(term.info)))
        else
            value = follow_rows(code, term, i - 1)
        end
        code.arguments[#code.arguments + 1] = value
    end
end

--- Finds the declared singletons before the loop, or the first entity of each batch would call C for them.
---@param code tdi.DriverCode
---@param system tdi.System
local function find_singletons(code, system)
    for i = 0, c.TD_MAX_DECLARED - 1 do
        local info = types.by_id(system.def.reads[i])
        if info and info.role == "singleton" then
            local singleton = add_part(code, info.handle)
            code.before[#code.before + 1] = format("%s.hidden_kind.address(%s, false)", singleton, singleton)
        end
    end
end

---@param code tdi.DriverCode
---@param system tdi.System
---@return string
local function body_of(code, system)
    if system.on then
        code.before[1] = "message.hidden_address = cast(bytes, batch.message)"
    end
    if system.terms[1] then
        code.each[1] = "local entity = tonumber(cast(handles, entities)[row])"
        code.arguments = { "entity", system.on and "message" or nil }
        add_terms(code, system)
        local each, arguments = concat(code.each, "\n"), concat(code.arguments, ", ")
        if system.alone or system.on then
            return format("local entities, row = batch.entities, 0\n%s\nfn(%s)", each, arguments)
        end
        find_singletons(code, system)
        return format(system.next_row and SPARSE_LOOP or LOOP, vm.fuel, each, arguments)
    elseif not system.on then
        return "fn()"
    elseif system.on.role == "command" then
        return "fn(message, batch.player >= 0 and batch.player + 1 or nil)"
    end
    return "local target = tonumber(batch.target)\nfn(message, target ~= 0 and target or nil)"
end

---@param system tdi.System
---@param fn function
---@return function
return function(system, fn)
    local code = { parts = {}, locals = {}, before = {}, each = {}, arguments = {} }
    local body = body_of(code, system)
    local text = format(TEMPLATE, concat(code.locals, "\n"), concat(code.before, "\n") .. "\n" .. body)
    local anchor = { first_row = 0, failures = 0 }
    local driver = vm.compile(text, "driver", fn, system, running, td, vm.state, ffi.cast,
        ffi.typeof("intptr_t"), ffi.typeof("uint8_t *"), ffi.typeof("const int64_t *"),
        system.on and refs.cursor(system.on, "message"), anchor, code.parts)
    traces.anchors[driver] = anchor
    return driver
end
