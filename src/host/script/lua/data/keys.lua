-- The order in which the keys of a plain table go into the world. Lua's own order differs between VMs.
local defs = require "data.defs"
local ids = require "data.ids"

local keys = {}

---@param key any
---@return integer? rank nil for a key that has no order
---@return any order
local function rank(key)
    local key_type = type(key)
    if key_type == "number" then
        return key >= 1 and key == math.floor(key) and 0 or 1, key
    elseif key_type == "string" then
        return 2, key
    elseif key_type == "boolean" then
        return 3, key and 1 or 0
    elseif defs.texts[key] then
        return 4, defs.texts[key]
    elseif ids.is_id(key) then
        return 5, key.hidden_number
    end
end

--- As scripts' `pairs` has them: indices, other numbers, strings, booleans, entries of td.defs and string
--- ids. The rest come last.
---@param source table
---@param text_of fun(key: any): string orders the rest, or refuses it
---@return any[]
function keys.sorted(source, text_of)
    local sorted, ranks, orders = {}, {}, {}
    for key in next, source do
        sorted[#sorted + 1] = key
        ranks[key], orders[key] = rank(key)
        if not ranks[key] then
            ranks[key], orders[key] = 6, text_of(key)
        end
    end
    table.sort(sorted, function(a, b)
        if ranks[a] ~= ranks[b] then
            return ranks[a] < ranks[b]
        end
        return orders[a] < orders[b]
    end)
    return sorted
end

return keys
