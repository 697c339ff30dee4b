-- `coroutine`. Rules cannot keep one beyond their call, as they can store it nowhere; only those made while
-- loading have to be refused.
local checks = require "library.checks"
local errors = require "library.errors"
local guards = require "guards"
local messages = require "explain.messages"
local vm = require "vm"

local create, resume, running, yield = coroutine.create, coroutine.resume, coroutine.running, coroutine.yield

-- Each resume takes room on the C stack, which LuaJIT does not check.
local DEEPEST = 200

--- For each of the scripts' coroutines, how many were running when it was last resumed, with itself. The
--- engine calls scripts on a coroutine too, which they must take for the main thread.
---@type table<thread, integer>
local depths = setmetatable({}, { __mode = "k" })

---@type table<thread, true>
local made_unsealed = setmetatable({}, { __mode = "k" })

local library = {}

---@param fn function
---@return thread
function library.create(fn)
    if type(fn) ~= "function" then
        checks.refuse_type(fn, 1, "coroutine.create", "function")
    end
    guards.spend(10)
    local thread = create(fn)
    depths[thread], made_unsealed[thread] = 0, not vm.sealed or nil
    return thread
end

---@param thread thread
---@param ok boolean
---@param ... any
---@return boolean ok, any ...
local function finish(thread, ok, ...)
    if ok then
        return true, ...
    end
    local value = ...
    errors.pass_on_fatal(value)
    return false, type(value) == "string" and messages.for_scripts(value, thread) or value
end

---@param thread thread
---@param ... any
---@return boolean ok, any ...
function library.resume(thread, ...)
    local depth = (depths[running()] or 0) + 1
    if not depths[thread] then
        checks.refuse_type(thread, 1, "coroutine.resume", "coroutine")
    elseif vm.sealed and made_unsealed[thread] then
        vm.fail("this coroutine was made while the scripts loaded, and its progress would be state "
            .. "outside the world; use td.script for behaviour over time, or make the coroutine here")
    elseif depth > DEEPEST then
        vm.fatal("stack overflow: more than %d coroutines are running inside one another", DEEPEST)
    elseif coroutine.status(thread) == "suspended" then
        depths[thread] = depth
    end
    return finish(thread, resume(thread, ...))
end

---@param ok boolean
---@param ... any
---@return any ...
local function unwrap(ok, ...)
    if ok then
        return ...
    end
    local value = ...
    error(value, 0)
end

---@param fn function
---@return function
function library.wrap(fn)
    local thread = library.create(fn)
    return function(...)
        return unwrap(library.resume(thread, ...))
    end
end

---@param ... any
---@return any ...
function library.yield(...)
    if not depths[running()] then
        vm.fail("attempt to yield from outside a coroutine; to wait for some time, use td.script")
    end
    return yield(...)
end

---@return thread?
function library.running()
    return depths[running()] and running() or nil
end

---@return boolean
function library.isyieldable()
    return depths[running()] ~= nil
end

---@param thread thread
---@return string
function library.status(thread)
    if not depths[thread] then
        checks.refuse_type(thread, 1, "coroutine.status", "coroutine")
    end
    return (coroutine.status(thread))
end

return library
