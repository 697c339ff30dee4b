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

--- Where a key is, or belongs, in a list from `keys.sorted`. All must have a rank.
---@param sorted any[]
---@param count integer
---@param key any
---@return integer
function keys.position(sorted, count, key)
    local low, high, key_rank, key_order = 1, count + 1, rank(key)
    while low < high do
        local middle = math.floor((low + high) / 2)
        local other_rank, other_order = rank(sorted[middle])
        if other_rank < key_rank or other_rank == key_rank and other_order < key_order then
            low = middle + 1
        else
            high = middle
        end
    end
    return low
end

return keys
