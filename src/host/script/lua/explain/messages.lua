-- Takes the engine out of LuaJIT's messages: its files, its variables and its hidden names.
local vm = require "vm"

local byte, find, gsub, match, sub = string.byte, string.find, string.gsub, string.match, string.sub

local messages = {}

--- The name of the script that a frame is in, or nil.
---@param info debuginfo with "S" and "l"
---@return string?
function messages.script_of(info)
    return byte(info.source) == byte("@") and info.currentline > 0 and sub(info.source, 2) or nil
end

---@param value any
---@return boolean
function messages.is_overflow(value)
    return type(value) == "string"
        and (value == "error in error handling" or value == "stack overflow"
            or find(value, ":%d+: stack overflow$") ~= nil or find(value, "^%?: stack overflow$") ~= nil)
end

--- Turns "index local 'a' (a nil value)" into "index a nil value".
---@param text string
---@param name_pattern string
---@return string
local function without_variable(text, name_pattern)
    return (gsub(text, "%l+ '" .. name_pattern .. "' %((an? %l+ value)%)", "%1"))
end

--- The message without a position in the engine's Lua, and whether it had one.
---@param message string
---@return string text, boolean from_engine
function messages.clean(message)
    local rest = match(message, "^engine/[^:\n]*:%d+: (.*)")
    local text = without_variable(rest or message, rest and "[^']*" or "hidden_[%w_]*")
    text = gsub(text, "'struct t?d?i?_?([%w_]+)'", "'%1'")
    text = gsub(text, " '[%w_]*hidden_[%w_]*'", "")
    text = gsub(text, "got cdata%)", "got userdata)")
    return (gsub(text, "a cdata value", "a userdata value")), rest ~= nil
end

--- A message as a script that catches it should see it.
---@param message string
---@param thread? thread where it was raised, if not here
---@return string
function messages.for_scripts(message, thread)
    local text, from_engine = messages.clean(message)
    local where = from_engine and vm.where(thread)
    return where and where .. ": " .. text or text
end

return messages
