-- Writes spawns, adds, messages and events to the buffer that systems/staging.h explains. There is one
-- generated function for each way in which a script lists the fields, so that nothing is looked up while it
-- runs.
local ffi = require "ffi"
local native = require "native"
local observe = require "systems.observe"
local running = require "systems.running"
local values = require "data.values"
local vm = require "vm"

local format, concat = string.format, table.concat
local handle, state, flush = vm.handle, vm.state, native.tdi_lua_flush

ffi.cdef [[
typedef struct tdi_Staged {
    uint32_t action, size;
    td_Type type;
    double entity, amount;
    const void *value;
} tdi_Staged;
]]

local HEADER = assert(ffi.sizeof("tdi_Staged"))
--- Larger values are kept outside the buffer. Past CAPACITY it still has room for one spawn with 100
--- components.
local MAX_INLINE, CAPACITY = 256, 256 * 1024
local buffer = ffi.new("double[?]", (CAPACITY + 101 * (HEADER + MAX_INLINE)) / 8)
state.staged = ffi.cast("uint8_t *", buffer)
state.staged_end = state.staged
local full = state.staged + CAPACITY

local staging = {
    --- As in systems/staging.c.
    ACTIONS = { spawn = 0, add = 1, add_to_spawned = 2, send = 3, emit = 4, send_after = 5, send_every = 6,
        send_at = 7, request = 8, spawn_file = 9 },
    buffer = buffer,
}

--- The fields that a script lists, in order. One without `fields` stands for one argument.
---@class tdi.Shape
---@field key string
---@field fields tdi.Shape[]?

---@class tdi.Part
---@field action string
---@field info tdi.TypeInfo
---@field shape tdi.Shape

--- One way of spawning, adding or sending.
---@class tdi.Effect
---@field write fun(entity: number, amount: number, ...: any): number the new entity, or 0 for a dead one
---@field action string
---@field info tdi.TypeInfo?
---@field borrows boolean a value lies outside the buffer, so it must be passed on at once

--- Passes on all that is staged. An effect that the engine has once accepted from a system may wait next
--- time, since what can still refuse it is only a limit.
---@param effect tdi.Effect
---@return number
local function pass_on(effect)
    local action, system = effect.action, running.system
    local result = flush(handle, action == "spawn")
    vm.check()
    local changes = action == "spawn" or action == "add"
    if system ~= running.NONE and not effect.borrows then
        system.staged[effect] = action == "send" or action == "emit" or changes and not system.alone
    end
    if observe.enabled and action == "spawn" and system.alone and system ~= running.NONE then
        observe.spawn(result)
    end
    if observe.enabled and (changes or action == "send") then
        observe.note(changes and "change" or "send", changes and action or effect.info.id)
    end
    return result
end

---@param effect tdi.Effect
---@return number
local function finish(effect)
    if running.system.staged[effect] and state.staged_end < full then
        return 1
    end
    return (pass_on(effect))
end

---@param effect tdi.Effect
---@return number
local function finish_spawn(effect)
    local entity = state.next_spawn
    if entity < state.spawn_end and running.system.staged[effect] and state.staged_end < full then
        state.next_spawn = entity + 1
        return entity
    end
    return (pass_on(effect))
end

local TEMPLATE = [[
local effect, finish, state, cast, header, words, borrow, give_back, parts = ...
local type = type
%s
return function(entity, amount%s)
    local at, record, value = state.staged_end
    %s
    state.staged_end = at
    local result = finish(effect)
    %s
    return result
end
]]

--- LuaJIT allows a function 60 upvalues; the rest of its constants are read from their list.
local MAX_CONSTANT_LOCALS = 40

---@class tdi.StagingCode
---@field lines string[]
---@field after string[]
---@field parts any[]
---@field leaves integer

---@param code tdi.StagingCode
---@param line string
---@param ... any
local function add(code, line, ...)
    code.lines[#code.lines + 1] = format(line, ...)
end

---@param code tdi.StagingCode
---@param value any
---@return string
local function constant(code, value)
    code.parts[#code.parts + 1] = value
    return format(#code.parts > MAX_CONSTANT_LOCALS and "parts[%d]" or "part%d", #code.parts)
end

--- The expression that a script wrote.
---@param code tdi.StagingCode
---@param shape tdi.Shape
---@return string
local function expression(code, shape)
    if not shape.fields then
        code.leaves = code.leaves + 1
        return "leaf" .. code.leaves
    end
    local fields = {}
    for i, field in ipairs(shape.fields) do
        fields[i] = format("[%q] = %s", field.key, expression(code, field))
    end
    return "{" .. concat(fields, ", ") .. "}"
end

---@param code tdi.StagingCode
---@param info tdi.TypeInfo
---@param offset integer
---@param shape tdi.Shape
local function store_fields(code, info, offset, shape)
    for _, listed in ipairs(shape.fields) do
        local field = info.fields[listed.key]
        if field and listed.fields and field.type.kind == "record" then
            store_fields(code, field.type, offset + field.offset, listed)
        elseif field and not listed.fields and not field.type.referenced then
            local leaf = expression(code, listed)
            local store = values.storer(field.type, field.range, info.label .. "." .. field.name)
            add(code, "if type(%s) ~= 'nil' then %s(value + %d, %s) end", leaf, constant(code, store),
                offset + field.offset, leaf)
        else
            add(code, "%s(value + %d, {[%q] = %s})", constant(code, values.patcher(info)), offset, listed.key,
                expression(code, listed))
        end
    end
end

---@param code tdi.StagingCode
---@param action string
---@param id integer
---@param size integer
---@param value string
local function write_header(code, action, id, size, value)
    add(code, "record = cast(header, at)\nrecord.action, record.size, record.type = %d, %d, %d",
        staging.ACTIONS[action],
        HEADER + size, id)
    add(code, "record.entity, record.amount, record.value = entity, amount, %s\nat = at + %d", value,
        HEADER + size)
end

---@param code tdi.StagingCode
---@param part tdi.Part
---@param prefab integer
local function write_part(code, part, prefab)
    local info, whole = part.info, not part.shape.fields and expression(code, part.shape)
    local start = prefab >= 0 and native.tdi_lua_starting_value(handle, prefab, info.id)
    -- A file may change, and what has been read of it may be dropped, so its values are fetched each time.
    local fetch = not start and format("%s(%s, %.0f, %d)", constant(code, native.tdi_lua_file_value),
        constant(code, handle), -prefab, info.id)
    local inline = info.size <= MAX_INLINE and not info.owns
    local size = inline and math.ceil(info.size / 8) * 8 or 0
    local loan = "loan" .. #code.after + 1
    if not inline then
        add(code, "local %s", loan)
    end
    add(code, whole and part.action == "add_to_spawned" and "if " .. whole .. " then" or "do")
    if inline and fetch then
        add(code, "value = at + %d\n%s(value, %s, %d)", HEADER, constant(code, ffi.copy), fetch, info.size)
    elseif inline then
        local words = ffi.new("int32_t[?]", size / 4)
        ffi.copy(words, start, info.size)
        add(code, "value = at + %d", HEADER)
        for i = 0, size / 4 - 1 do
            add(code, "cast(words, value)[%d] = %d", i, words[i])
        end
    else
        local type_name = constant(code, info)
        add(code, "%s = borrow(%s, %s)\nvalue = %s", loan, type_name, fetch or constant(code, start), loan)
        table.insert(code.after, 1, format("if %s then give_back(%s, %s) end", loan, type_name, loan))
    end
    if whole then
        add(code, "if type(%s) ~= 'nil' and not rawequal(%s, true) then %s(value, %s) end", whole, whole,
            constant(code, values.patcher(info)), whole)
    else
        store_fields(code, info, 0, part.shape)
    end
    write_header(code, part.action, info.id, size, inline and "nil" or "value")
    add(code, "end")
end

---@param action string
---@param prefab integer as prefabs.number() gives it
---@param parts tdi.Part[] one, or for a spawn any number
---@return tdi.Effect
function staging.effect(action, prefab, parts)
    local code = { lines = {}, after = {}, parts = {}, leaves = 0 }
    if prefab < 0 then
        add(code, "amount = %.0f", -prefab)
        write_header(code, "spawn_file", 0, 0, "nil")
    elseif action == "spawn" then
        write_header(code, action, prefab, 0, "nil")
    end
    for _, part in ipairs(parts) do
        write_part(code, part, prefab)
    end
    local leaves, locals = {}, {}
    for i = 1, code.leaves do
        leaves[i] = ", leaf" .. i
    end
    for i = 1, math.min(#code.parts, MAX_CONSTANT_LOCALS) do
        locals[i] = format("local part%d = parts[%d]", i, i)
    end
    local text = format(TEMPLATE, concat(locals, "\n"), concat(leaves), concat(code.lines, "\n"),
        concat(code.after, "\n"))
    local effect = { action = action, info = parts[1] and parts[1].info, borrows = code.after[1] ~= nil }
    effect.write = vm.compile(text, "staging", effect, action == "spawn" and finish_spawn or finish, state,
        ffi.cast,
        ffi.typeof("tdi_Staged *"), ffi.typeof("int32_t *"), values.borrow, values.give_back, code.parts)
    return effect
end

return staging
