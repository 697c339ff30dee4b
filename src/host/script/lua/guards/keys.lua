-- LuaJIT finds a cdata key by its address, so equal vectors, or two references to one record, would be
-- different keys. A kind that has `key(value)` gives one object for all values that are equal.
local end_trace, type = require("guards.borders").end_trace, type

--- What stands for a script's value as the key of a table.
---@param key any
---@return any
return function(key)
    if type(key) == "cdata" then
        local shared = key.hidden_kind.key
        if shared then
            return (shared(key))
        end
    elseif key ~= key then
        end_trace() -- compiled code would store under NaN, which the interpreter refuses
    end
    return key
end
