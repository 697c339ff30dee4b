-- Says why a system runs in the interpreter. systems/slow.c decides that it does.
local running = require "systems.running"
local util = require "jit.util"
local native = require "native"
local vm = require "vm"

local getinfo = debug.getinfo

local slow = {}

-- LuaJIT's numbers for why it gave a trace up. The others also occur in programs that compile well.
local TOO_LONG, TOO_DEEP, BYTECODE, RECURSION, BUILT_IN = 2, 3, 7, 13, 15
local OF_THE_PATH = {
    [TOO_LONG] = "one path through it is too long to compile; split it into several systems",
    [TOO_DEEP] = "its calls nest too deeply to compile",
}
local OF_THE_PLACE = { [BYTECODE] = true, [RECURSION] = true, [BUILT_IN] = true }

--- By system, and then by "place\0reason", how often compiling was given up.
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

---@param ... any
---@return any ...
local function passes_on(...)
    return ...
end

local CLOSURE = "it makes a function each time; define that function once, outside the system"
local BYTECODES = {
    [opcode(makes_closure, 2)] = CLOSURE,
    [opcode(makes_closure, 3)] = CLOSURE, -- ends the life of the variables that a closure holds
    [opcode(passes_on, 1)] = "LuaJIT does not compile this use of `...`; pass a list, or name the arguments",
}

---@param number integer
---@param detail any
---@return string
local function fault_of_script(number, detail)
    return number == RECURSION and "LuaJIT does not compile this recursion"
        or number == BYTECODE and BYTECODES[detail] or "LuaJIT does not compile something on this line"
end

--- What the innermost script has asked of the engine.
---@return string
local function engine_call()
    local level, in_any = 1, false
    local source = getinfo(level, "S").source
    while source:byte() ~= 64 do
        in_any = in_any or string.find(source, "=engine/data/any", 1, true) ~= nil
        level = level + 1
        source = getinfo(level, "S").source
    end
    local callee = getinfo(level - 1, "n")
    if in_any then
        return callee.name == "__newindex" and "a write to a td.any" or "this use of a td.any"
    elseif callee.namewhat == "metamethod" then
        return callee.name == "__newindex" and "an assignment on this line" or "an expression on this line"
    elseif callee.name == "(for generator)" then
        return "this loop's iterator"
    end
    local named = callee.namewhat == "global" or callee.namewhat == "field" or callee.namewhat == "method"
    return named and "this call of `" .. callee.name .. "`" or "a call on this line"
end

--- Runs on top of the stack on which a trace has failed.
---@param fn function the innermost
---@param number any
---@param detail any
function slow.note_failure(fn, number, detail)
    local where = (OF_THE_PATH[number] or OF_THE_PLACE[number]) and vm.where()
    if not where then
        return
    end
    local reason = OF_THE_PATH[number]
        or getinfo(fn, "S").source:byte() == 64 and fault_of_script(number, detail)
        or "LuaJIT does not compile " .. engine_call()
    local system = running.system
    local text = (OF_THE_PATH[number] and system.where or where) .. "\0" .. reason
    failures[system] = failures[system] or {}
    failures[system][text] = (failures[system][text] or 0) + 1
end

--- Which also drops those of the code that runs only while a game warms up.
function slow.forget_failures()
    failures = {}
end

--- Warns of the system that ran last.
function slow.report()
    local system = running.system
    local counts, most = failures[system] or {}, 0
    local text = system.where .. "\0the cause is not known"
    for _, candidate in ipairs(vm.names(counts)) do
        if counts[candidate] > most then
            text, most = candidate, counts[candidate]
        end
    end
    local where, reason = string.match(text, "^(.*)%z(.*)$")
    vm.warn(string.format("%s/%s: system '%s' is not fully compiled, which can make it many times slower: %s",
        require("ffi").string(native.tdi_vm_folder(vm.handle)), where, system.name, reason))
end

return slow
