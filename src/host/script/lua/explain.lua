-- Turns a failed call into a message: "file:line: cause", a hint if there is one, and the scripts' calls.
local hints = require "explain.hints"
local host = require "host"
local messages = require "explain.messages"
local vm = require "vm"

local find, format, match, sub = string.find, string.format, string.match, string.sub

local DEEPEST_SEARCH, MOST_LINES, MOST_FIELDS, LONGEST_CAUSE = 300, 8, 8, 1400

local explain = {}

---@class tdi.Frame
---@field file string
---@field line integer
---@field level integer
---@field func function
---@field name? string
---@field is_lost boolean LuaJIT forgets where a dead coroutine's innermost frame was, if that raised

--- The calls in scripts, innermost first.
---@param thread thread
---@return tdi.Frame[]
local function frames_of(thread)
    local frames = {}
    for level = 0, DEEPEST_SEARCH do
        local info = debug.getinfo(thread, level, "Slnf")
        if not info then
            break
        end
        local is_lost = info.currentline <= 0
        info.currentline = is_lost and math.max(info.linedefined, 1) or info.currentline
        local file = messages.script_of(info)
        if file then
            local caller = debug.getinfo(thread, level + 1, "S")
            local named = info.name and caller and sub(caller.source, 1, 1) == "@"
                and not find(info.name, "hidden_", 1, true) and find(info.name, "^[%a_][%w_]*$")
            frames[#frames + 1] = {
                file = file, line = info.currentline, level = level, func = info.func, is_lost = is_lost,
                name = named and info.name or nil,
            }
        end
    end
    return frames
end

--- One line a call, with those of a recursion folded.
---@param frames tdi.Frame[]
---@return string
local function traceback(frames)
    local lines, seen, repeated = {}, {}, false
    for _, frame in ipairs(frames) do
        local name = frame.name and " in " .. frame.name or ""
        local line = format("\n    at %s:%d%s", frame.file, frame.line, name)
        if seen[line] or #lines == MOST_LINES then
            repeated = true
        else
            seen[line], lines[#lines + 1] = true, line
        end
    end
    return #frames > 1 and table.concat(lines) .. (repeated and "\n    and more" or "") or ""
end

--- " { code = 1 }", with the first few fields that have names, or nothing.
---@param value any
---@return string
local function describe_fields(value)
    local fields = {}
    for i, name in ipairs(type(value) == "table" and vm.names(value) or {}) do
        fields[i] = i <= MOST_FIELDS and sub(name, 1, 60) .. " = " .. vm.show(rawget(value, name))
            or i == MOST_FIELDS + 1 and "..." or nil
    end
    return fields[1] and " { " .. table.concat(fields, ", ") .. " }" or ""
end

--- A script's `__tostring` may fail, or never end, so it runs apart and with its own fuel.
---@param value any
---@return string
local function describe_value(value)
    if type(value) == "table" then
        local metatable = debug.getmetatable(value)
        if metatable and rawget(metatable, "__tostring") then
            local ok, text = coroutine.resume(coroutine.create(tostring), value)
            if ok and type(text) == "string" then
                return text
            end
        end
        if type(rawget(value, "message")) == "string" then
            return value.message
        end
    end
    return "an error was raised with " .. vm.show(value) .. describe_fields(value) .. " instead of a message"
end

--- Splits off "file:line: ". LuaJIT shortens a long name to "...end".
---@param message string
---@param frames tdi.Frame[]
---@return string? where, string cause
local function split(message, frames)
    local file, line, cause = match(message, "^([^:\n]+%.lua):(%d+): (.*)")
    local ending = file and match(file, "^%.%.%.(.*)")
    for _, frame in ipairs(ending and frames or {}) do
        file = sub(frame.file, -#ending) == ending and frame.file or file
    end
    return file and line ~= "0" and file .. ":" .. line or nil, cause or message
end

---@param thread thread dead, with its stack intact
---@param value any what was raised
---@return string
function explain.failure(thread, value)
    local starved = vm.state.starved
    vm.state.fuel, vm.state.fatal = vm.fuel, false
    local frames = frames_of(thread)
    local message = type(value) == "string" and sub(value, 1, LONGEST_CAUSE) or describe_value(value)
    local where, cause = split(messages.clean(message), frames)
    if starved then
        cause = format("out of memory: scripts may use %g MiB, and something near here keeps growing",
            host.max_memory / 2 ^ 20)
    elseif messages.is_overflow(value) then
        cause = "stack overflow: calls are nested too deeply, as in a recursion that never ends"
    end
    local frame = frames[1]
    if frame and frame.is_lost then
        frame.line = where and tonumber(match(where, "%d+$")) or hints.likely_loop(frame) or frame.line
    end
    local innermost = frame and frame.file .. ":" .. frame.line
    local ok, hint = pcall(hints.for_cause, cause, thread, (where or innermost) == innermost and frame or nil)
    where = where or innermost
    return (where and where .. ": " or "") .. cause .. (ok and hint or "") .. traceback(frames)
end

return explain
