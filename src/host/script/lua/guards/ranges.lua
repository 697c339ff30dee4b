-- A numeric `for` as an iterator, for the machines on which LuaJIT miscompiles the real one. Its control
-- value is the number of the next turn.

---@param limit number
---@param index number
---@return number? next, number? index
local function up(limit, index)
    if index <= limit then
        return index + 1, index
    end
end

---@param limit number
---@param index number
---@return number? next, number? index
local function down(limit, index)
    if index >= limit then
        return index - 1, index
    end
end

---@param range { limit: number, step: number }
---@param index number
---@return number? next, number? index
local function by_step(range, index)
    if range.step >= 0 and index <= range.limit or range.step < 0 and index >= range.limit then
        return index + range.step, index
    end
end

--- The loop's body raises the message, from the line on which LuaJIT would.
---@param part string
---@return false, string
local function refuse(part)
    return false, "'for' " .. part .. " must be a number"
end

---@param start any
---@param limit any
---@param ... any the step, if there is one
---@return function, any, any
return function(start, limit, ...)
    local step = select("#", ...) == 0 and 1 or ...
    if type(start) ~= "number" then
        return refuse, "initial value", nil
    elseif type(limit) ~= "number" then
        return refuse, "limit", nil
    elseif type(step) ~= "number" then
        return refuse, "step", nil
    elseif step == 1 or step == -1 then
        return step == 1 and up or down, limit, start
    end
    return by_step, { limit = limit, step = step }, start
end
