-- This VM: what it is for, what it shares with C, and how the engine's Lua reports errors.
local ffi = require "ffi"
local host = require "host"
local native = require "native"

ffi.cdef [[
typedef struct td_Batch td_Batch;
typedef struct tdi_VmState {
    td_World *world;
    const td_Batch *batch;
    double epoch, call;
    int32_t row, fuel;
    bool refused, fatal, starved, later_substep, profiled;
    const struct td_PlayerInput *input;
    uint8_t *staged, *staged_end;
    double next_spawn, spawn_end;
    uint32_t mounts;
} tdi_VmState;
]]

--- See tdi_VmState in vm/vm.h.
---@class tdi.VmState
---@field world ffi.cdata*
---@field batch any
---@field epoch number
---@field call number
---@field row integer
---@field fuel integer
---@field refused boolean
---@field fatal boolean
---@field starved boolean
---@field later_substep boolean
---@field profiled boolean
---@field input any
---@field staged any
---@field staged_end any
---@field next_spawn number
---@field spawn_end number
---@field mounts integer

local state = ffi.cast("tdi_VmState *", host.vm) --[[@as tdi.VmState]]

local vm = {
    handle = ffi.cast("tdi_Vm *", host.vm),
    state = state,
    ---@type "first"|"worker"|"view"|"test"|"console"
    role = host.role,
    --- Whether this VM runs rules, and so must give the same bits as every other.
    deterministic = host.role == "first" or host.role == "worker",
    --- The live world, to declare to. Only the first VM has it, and only while it loads.
    owner = host.role == "first" and ffi.cast("td_World *", host.owner) or nil,
    --- True until sim.lua has run. Meanwhile `state.world` knows the types, and refuses all else.
    loading = true,
    sealed = false,
    --- Loop turns and calls that one call of a rule may take.
    fuel = host.fuel,
    --- The scripts' globals.
    ---@type table<string, any>
    env = {},
    --- The script values that the engine holds.
    ---@type any[]
    kept = {},
    ---@type function[]
    when_loaded = {},
    --- The functions that tdi_vm_enter() calls, by number.
    ---@type table<any, any>
    entries = host.registry,
}

--- "file:line" of the innermost call in a script, or nil. A script's chunk name begins with "@".
---@param thread? thread
---@return string?
function vm.where(thread)
    thread = thread or coroutine.running()
    for level = 0, 200 do
        local info = thread and debug.getinfo(thread, level, "Sl")
        if not info then
            return nil
        elseif info.source:byte() == 64 and info.currentline > 0 then
            return info.source:sub(2) .. ":" .. info.currentline
        end
    end
end

---@param format string taken as it is if nothing follows it
---@param ... any
---@return string
local function place(format, ...)
    local where = vm.where()
    return (where and where .. ": " or "") .. (select("#", ...) > 0 and format:format(...) or format)
end

--- Raises an error at the script's line.
---@param format string taken as it is if nothing follows it
---@param ... any
---@return any never
function vm.fail(format, ...)
    error(place(format, ...), 0)
end

--- Like `fail`, but the call into the VM fails even if a script catches the error.
---@param format string
---@param ... any
---@return any never
function vm.fatal(format, ...)
    if not state.fatal then
        host.registry.fatal = place(format, ...)
        state.fatal = true
    end
    error(host.registry.fatal, 0)
end

local raised = { call = 0, row = 0, limit = 0 }

---@return number
local function loop_limit()
    return raised.call == state.call and raised.row == state.row and raised.limit or vm.fuel
end

--- Sets the running call's limit. What it has spent still counts, so that no loop can go on raising it.
---@param limit integer
function vm.limit_loops(limit)
    state.fuel = state.fuel + (limit - loop_limit())
    raised.call, raised.row, raised.limit = state.call, state.row, limit
end

local TOO_LONG = "this has run too long, and looks like an endless loop or recursion. If it is only long, "
    .. "as a level generator may be, call td.limit_loops() first; "

function vm.out_of_fuel()
    state.fuel = 0
    vm.fatal(TOO_LONG .. "the limit is %d turns and calls", loop_limit())
end

local overtime = native.tdi_vm_overtime

--- For every few hundred turns: see vm/overtime.c.
function vm.check_time()
    if overtime(vm.handle) ~= 0 and (raised.call ~= state.call or raised.row ~= state.row) then
        vm.fatal(TOO_LONG .. "until then a call may take a few seconds at most")
    end
end

--- td_error(), with C's names spelt as in Lua.
---@return string
function vm.message()
    return (ffi.string(native.td_error()):gsub("%f[%w_]td_(%l)", "td.%1"):gsub("(%w)__(%a)", "%1.%2"))
end

--- Raises td_error(). In a tick a refusal is fatal, since some depend on how the work was split.
function vm.raise()
    local refused, message = state.refused, vm.message()
    state.refused = false
    if refused and message:find("in a task, which", 1, true) and vm.loading then
        vm.fail("the world cannot be touched while scripts load, which happens once for each thread and on "
            .. "each reload; do this in td.start(function() ... end)")
    end
    if refused and vm.deterministic then
        vm.fatal(message)
    elseif refused and vm.role == "view" and message:find("in a task, which", 1, true) then
        vm.fail("the world cannot be touched while view.lua loads; read it in td.draw() or td.on_reset()")
    elseif refused and vm.role == "view" and message:find("read-only", 1, true) then
        vm.fail("%s. The view only draws: change the world in a system, which the view can ask for with "
            .. "td.send_command()", message)
    end
    vm.fail(message)
end

--- Follows every native that takes the world.
function vm.check()
    if state.refused then
        vm.raise()
    end
end

--- "; did you mean 'x'? Valid: a, b, c", or ". Valid: a, b, c" if no name is near.
---@param wrong any
---@param names string[]
---@return string
function vm.choices(wrong, names)
    local array = ffi.new("const char *[?]", #names, names)
    return ffi.string(native.tdi_vm_choices(type(wrong) == "string" and wrong or "", array, #names))
end

--- The string keys of a table, sorted.
---@param source table
---@return string[]
function vm.names(source)
    local names = {}
    for key in pairs(source) do
        if type(key) == "string" and not key:find("hidden_", 1, true) then
            names[#names + 1] = key
        end
    end
    table.sort(names)
    return names
end

--- Logs a warning.
---@param line string
function vm.warn(line)
    native.tdi_vm_log(2, line)
end

--- What an engine value is, or nil for a plain Lua value.
---@param value any
---@return table?
function vm.kind_of(value)
    local lua_type = type(value)
    if lua_type == "cdata" or lua_type == "userdata" then
        return value.hidden_kind
    end
end

--- A value that scripts can hold and pass on, and no more.
---@param kind table what `kind_of` gives; it needs a `name`
---@param text string what `tostring` gives
---@return any
function vm.opaque(kind, text)
    kind.lua_type = "userdata"
    kind.order = function() return text end
    local value = newproxy(true)
    local metatable = getmetatable(value)
    local function refuse(_, key)
        if key ~= "hidden_kind" then
            vm.fail("%s is a %s, and has no field %s", text, kind.name, vm.show(key))
        end
        return kind
    end
    metatable.__index, metatable.__newindex, metatable.__tostring = refuse, refuse, kind.order
    return value
end

--- A value as a message should show it: the same in every VM.
---@param value any
---@return string
function vm.show(value)
    local lua_type, kind = type(value), vm.kind_of(value)
    if lua_type == "string" then
        return "'" .. (#value > 60 and value:sub(1, 60) .. "..." or value) .. "'"
    elseif lua_type == "number" then
        return tostring(value + 0)
    elseif lua_type == "nil" or lua_type == "boolean" then
        return tostring(value)
    end
    return "a " .. (kind and kind.name or lua_type)
end

--- Notes that the engine holds a script's value, so that sealing reaches it.
---@generic T
---@param value T
---@return T
function vm.keep(value)
    vm.kept[#vm.kept + 1] = value
    return value
end

--- Has `fn` called when sim.lua has run, before sealing. The first VM may still declare then.
---@param fn function
function vm.on_loaded(fn)
    vm.when_loaded[#vm.when_loaded + 1] = fn
end

--- Refuses `what` unless sim.lua is loading.
---@param what string
function vm.require_loading(what)
    if not vm.loading then
        vm.fail("%s can be called only while sim.lua loads, at the top level of that file or of a module "
            .. "that it requires", what)
    end
end

--- Runs generated code, which receives the other arguments as `...`, and returns its results.
---@param text string
---@param name string
---@param ... any
---@return any ...
function vm.compile(text, name, ...)
    return assert(loadstring(text, "=engine/" .. name))(...)
end

return vm
