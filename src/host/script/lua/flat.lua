-- The rewriter turns `td.send(e, Damage, { amount = 5 })` into `flat["send 2 {amount}"](e, Damage, 5)`, since
-- LuaJIT would really make a table that holds another table or a vector.
local calls = require "effects.calls"
local query = require "systems.query"
local td = require "td"

--- Reads "{a,b={c}}" from `start`.
---@param key string
---@param text string
---@param start integer
---@return tdi.Shape
---@return integer after
local function parse(key, text, start)
    local fields, at = {}, start + 1
    while string.sub(text, at, at) ~= "}" do
        local name, after = string.match(text, "^,?([^,={}]+)()", at)
        if string.sub(text, after, after) == "=" then
            fields[#fields + 1], at = parse(name, text, after + 1)
        else
            fields[#fields + 1], at = { key = name }, after
        end
    end
    return { key = key, fields = fields }, at + 1
end

--- Puts the table together again.
---@param shape tdi.Shape
---@param leaves any[]
---@param used integer
---@return any value
---@return integer used
local function rebuild(shape, leaves, used)
    if not shape.fields then
        return leaves[used + 1], used + 1
    end
    local value = {}
    for _, field in ipairs(shape.fields) do
        value[field.key], used = rebuild(field, leaves, used)
    end
    return value, used
end

--- The generated functions take each value as a parameter, and LuaJIT allows 200.
local MAX_LEAVES = 90

--- For loops over td.query(), which rewrite/calls.c splits in two.
local flat = { columns = query.columns }

---@param ... any
---@return function step
---@return any key
function flat.query(...)
    local self = query.of("td.query", ...)
    return self.step_entity, (query.loop(self))
end

return setmetatable(flat, {
    __index = function(_, site)
        local name, count, text = string.match(site, "^(%S+) (%d+) (.*)$")
        local shape, make = parse("", text, 1), calls.makers[name .. " " .. count]
        local _, leaves = rebuild(shape, {}, 0)
        flat[site] = make and leaves <= MAX_LEAVES and make(shape) or function(...)
            local given, before = { ... }, tonumber(count) --[[@as integer]]
            given[before + 1] = rebuild(shape, given, before)
            return td[name](unpack(given, 1, before + 1))
        end
        return flat[site]
    end,
})
