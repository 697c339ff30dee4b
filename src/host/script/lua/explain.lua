-- Turns a failed call into a message.
local explain = {}

---@param thread thread dead, with its stack intact
---@param value any what was raised
---@return string
function explain.failure(thread, value)
    return debug.traceback(thread, tostring(value))
end

return explain
