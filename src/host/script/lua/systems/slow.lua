-- Says why a system runs in the interpreter. systems/slow.c decides that it does.
local running = require "systems.running"
local util = require "jit.util"
local native = require "native"
local vm = require "vm"

local slow = {}

-- LuaJIT's numbers for why it gave a trace up. Those from LEFT_LOOP on, and the others that are left out
-- here, are part of compiling any program.
local TOO_LONG, TOO_DEEP, TOO_MANY_EXITS, BLACKLISTED, RETRY, BYTECODE, LEFT_LOOP, INNER_LOOP = 2, 3, 4, 5,
    6, 7, 8, 9
local ROUTINE = { [0] = true, true, [BLACKLISTED] = true, [RETRY] = true, [LEFT_LOOP] = true, [INNER_LOOP] =
    true }
local REASONS = {
    [TOO_LONG] = "one path through it is too long to compile; split it into several systems",
    [TOO_DEEP] = "its calls nest too deeply to compile",
    [TOO_MANY_EXITS] = "one path through it has too many tests to compile; split it into several systems",
    [10] = "it has a short inner loop that could not be unrolled",
    [13] = "it is recursive",
}
local CLOSURE = "it makes a function each time; define that function once, outside the system"

--- By system, and then by "place: reason", how often compiling was given up.
---@type table<tdi.System, table<string, integer>>
local failures = {}

---@param fn function
---@param position integer
---@return integer
local function opcode(fn, position)
    return bit.band(assert(util.funcbc(fn, position)), 255)
end

local function makes_closure()
    local value = 0
    return function() return value end
end

--- The bytecodes that make a closure, and that end the life of the variables that one holds.
local CLOSURE_CODES = { [opcode(makes_closure, 2)] = true, [opcode(makes_closure, 3)] = true }

---@param number any
---@param detail any
---@return string
local function reason_for(number, detail)
    if number == BYTECODE and CLOSURE_CODES[detail] then
        return CLOSURE
    elseif number == BYTECODE then
        return "it uses a construct that LuaJIT does not compile, such as `...` passed on to a table"
    end
    return REASONS[number] or "it calls something that LuaJIT does not compile"
end

---@param event string
---@param number any
---@param detail any
local function note_trace(event, _, _, _, number, detail)
    if event == "abort" and not ROUTINE[number] then
        local system = running.system
        local text = (vm.where() or system.where) .. "\0" .. reason_for(number, detail)
        failures[system] = failures[system] or {}
        failures[system][text] = (failures[system][text] or 0) + 1
    end
end

local watching = false

function slow.watch()
    if not watching then
        watching = true
        rawget(jit, "attach")(note_trace, "trace")
    end
end

--- Warns of the system that ran last.
function slow.report()
    local system = running.system
    local counts, most = failures[system] or {}, 2
    local text = system.where .. "\0it has more paths than LuaJIT will compile; split it into several systems"
    for _, candidate in ipairs(vm.names(counts)) do
        if counts[candidate] > most then
            text, most = candidate, counts[candidate]
        end
    end
    local where, reason = string.match(text, "^(.*)%z(.*)$")
    vm.warn(string.format("%s/%s: system '%s' is not compiled, which makes it up to 100 times slower: %s",
        require("ffi").string(native.tdi_vm_folder(vm.handle)), where, system.name, reason))
end

return slow
