-- Raising and catching errors. A script cannot catch one that depends on the machine, and what it does catch
-- reads the same in every VM.
local checks = require "library.checks"
local messages = require "explain.messages"
local vm = require "vm"

local error, getinfo, type, xpcall = error, debug.getinfo, type, xpcall
local state = vm.state

local errors = {}

--- The last text that a script raised, which is no stack overflow whatever it says.
local raised

---@param value any
---@return boolean
local function is_overflow(value)
    return value ~= raised and messages.is_overflow(value)
end

--- Runs where the error was raised, and gives it the script's line.
---@param value any
---@return any
local function locate(value)
    if type(value) ~= "string" or value == raised or is_overflow(value) then
        return value
    end
    return (messages.for_scripts(value))
end

--- Like vm.fatal(), for a message that has its place already.
---@param message string
function errors.make_fatal(message)
    if not state.fatal then
        vm.entries.fatal, state.fatal = message, true
    end
    error(message, 0)
end

--- Raises again an error that may not be caught.
---@param value any
function errors.pass_on_fatal(value)
    if state.fatal then
        error(value, 0)
    elseif is_overflow(value) then
        errors.make_fatal(value)
    end
end

---@param ok boolean
---@param ... any
---@return boolean ok, any ...
local function finish(ok, ...)
    if not ok then
        errors.pass_on_fatal((...))
    end
    return ok, ...
end

---@param fn any
---@param ... any
---@return boolean ok, any ...
function errors.pcall(fn, ...)
    return finish(xpcall(fn, locate, ...))
end

---@param handler function
---@param ok boolean
---@param ... any
---@return boolean ok, any ...
local function handle(handler, ok, ...)
    if ok then
        return true, ...
    end
    local handled, result = errors.pcall(handler, (...))
    if handled then
        return false, result
    end
    return false, "error in error handling"
end

--- The handler runs after the stack has unwound, which only `debug` could tell.
---@param fn any
---@param handler function
---@param ... any
---@return boolean ok, any ...
function errors.xpcall(fn, handler, ...)
    if type(handler) ~= "function" then
        checks.refuse_type(handler, 2, "xpcall", "function")
    end
    return handle(handler, errors.pcall(fn, ...))
end

--- "file:line: " of a level as the script counts them, or "". The library's functions count, as they do in
--- Lua; the engine's other frames are not there in the script's text.
---@param wanted integer
---@return string
local function position(wanted)
    for level = 3, 1000 do
        local info = getinfo(level, "Sl")
        if not info then
            break
        end
        local in_script = messages.script_of(info)
        if in_script or info.what == "C" or string.find(info.source, "^=engine/library/") then
            wanted = wanted - 1
        end
        if wanted == 0 then
            return in_script and in_script .. ":" .. info.currentline .. ": " or ""
        end
    end
    return ""
end

---@param value any
---@param level? integer
function errors.error(value, level)
    level = level == nil and 1 or checks.integer(level, 2, "error")
    if level > 0 and (type(value) == "string" or type(value) == "number") then
        value = position(level) .. checks.text(value, 1, "error")
    end
    raised = type(value) == "string" and value or nil
    error(value, 0)
end

return errors
