-- `next` in an order that depends only on the keys: whole numbers from 1 upwards, other numbers, strings by
-- their bytes, false, true, and then keys that have names.
local checks = require "library.checks"
local guards = require "guards"
local identity = require "library.identity"
local key_of = require "guards.keys"
local vm = require "vm"

local floor, huge, next, rawget, sort, type = math.floor, math.huge, next, rawget, table.sort, type
local is_frozen, spend, check_table = guards.is_frozen, guards.spend, checks.table

local INDEX, NUMBER, STRING, OTHER = 1, 2, 3, 4
local LAST_INDEX = 2 ^ 52
local FEW = 12

local order = {}

--- The keys that a traversal has yet to visit, with the position of the last visited at [0]. A traversal
--- begins by dropping the entry, so none that is used outlives a call of a rule.
---@type table<table, any[]>
local traversals = setmetatable({}, { __mode = "k" })

--- For frozen tables: the key after each key.
---@type table<table, { first: any, after: table }>
local chains = setmetatable({}, { __mode = "k" })

--- For larger tables: their keys as they were last sorted, and from the second time on, the set of those.
---@type table<table, { keys: any[], has: table? }?>
local last_orders = setmetatable({}, { __mode = "k" })

--- Makes a constant table a key that can be sorted.
---@param value table
---@param text string unique to it, and the same in every VM
function order.name(value, text)
    identity.names[value] = text
end

---@param key any
---@return integer
local function rank_of(key)
    if type(key) == "string" then
        return STRING
    elseif type(key) ~= "number" then
        return OTHER
    end
    return key >= 1 and key < huge and floor(key) == key and INDEX or NUMBER
end

---@param problem string
local function refuse_keys(problem)
    vm.fail("cannot go through a table that has %s, since their order would differ from run to run; use "
        .. "numbers, strings, vectors, entities or td.defs entries as keys, or keep the objects in a list",
        problem)
end

--- What a key of rank OTHER is sorted by.
---@param key any
---@return string
local function label_of(key)
    if type(key) == "boolean" then
        return key and "1" or "0"
    end
    local kind = vm.kind_of(key)
    local name = identity.names[key] or kind and kind.order and kind.order(key)
    if not vm.deterministic then
        return string.format("%s\0%016d", name and "2" .. name or "3", identity.number(key))
    elseif not name then
        refuse_keys("tables, functions or other objects as keys")
    end
    return "2" .. name
end

---@param a any
---@param b any
---@return boolean
local function precedes(a, b)
    local rank, other_rank = rank_of(a), rank_of(b)
    if rank ~= other_rank then
        return rank < other_rank
    elseif rank == OTHER then
        return label_of(a) < label_of(b)
    end
    return a < b
end

---@param keys any[]
---@param count integer
local function sort_few(keys, count)
    for i = 2, count do
        local key, place = keys[i], i
        while place > 1 and precedes(key, keys[place - 1]) do
            keys[place] = keys[place - 1]
            place = place - 1
        end
        keys[place] = key
    end
end

--- Sorts all the keys of a table, which are numbers and strings. Only those that are new since the last time
--- are compared, so a search that goes through its open set at each step does not sort it at each step.
---@param source table
---@param keys any[]
---@param count integer
---@param less? function
local function sort_all(source, keys, count, less)
    local last = last_orders[source]
    if not last then
        sort(keys, less)
        last_orders[source] = { keys = keys }
        return
    end
    last_orders[source] = nil -- in case memory runs out half way
    local old, has, added, added_count = last.keys, last.has or {}, {}, 0
    for i = 1, last.has and 0 or #old do
        has[old[i]] = true
    end
    for i = 1, count do
        if not has[keys[i]] then
            added_count = added_count + 1
            added[added_count], has[keys[i]] = keys[i], true
        end
    end
    sort(added, less)
    local next_old, next_added, filled = 1, 1, 0
    while old[next_old] or added[next_added] do
        local key, new_key = old[next_old], added[next_added]
        if not key or new_key and precedes(new_key, key) then
            filled, next_added, keys[filled + 1] = filled + 1, next_added + 1, new_key
        elseif type(rawget(source, key)) ~= "nil" then
            filled, next_old, keys[filled + 1] = filled + 1, next_old + 1, key
        else
            next_old, has[key] = next_old + 1, nil
        end
    end
    last.keys, last.has, last_orders[source] = keys, has, last
end

--- The keys that follow `after`, or all for nil, in order.
---@param source table
---@param after any
---@return any[]? keys nil if there are none
---@return integer work which depends only on the table's contents
local function keys_after(source, after)
    local keys, count, total, ranks = nil, 0, 0, 0
    for key in next, source do
        total = total + 1
        if after == nil or precedes(after, key) then
            count = count + 1
            keys = keys or { [0] = 0, nil, nil, nil, nil }
            keys[count] = key
            ranks = bit.bor(ranks, bit.lshift(1, rank_of(key)))
        end
    end
    if not keys then
        return nil, total
    elseif count <= FEW then
        sort_few(keys, count)
    else
        local alike = ranks == 2 ^ INDEX or ranks == 2 ^ NUMBER or ranks == 2 ^ STRING
        if after == nil and ranks < 2 ^ OTHER then
            sort_all(source, keys, count, not alike and precedes or nil)
        else
            sort(keys, not alike and precedes or nil)
        end
    end
    if ranks >= 2 ^ OTHER then
        local later
        for i = count, 1, -1 do
            local label = rank_of(keys[i]) == OTHER and label_of(keys[i]) or i
            if label == later then
                refuse_keys("equal engine values as separate keys")
            end
            later = label
        end
    end
    return keys, total + count * 4
end

--- Where `key` is in a sorted list, or nil.
---@param keys any[]
---@param key any
---@return integer?
local function position_of(keys, key)
    local low, high = 1, #keys
    while low < high do
        local middle = floor((low + high) / 2)
        if precedes(keys[middle], key) then
            low = middle + 1
        else
            high = middle
        end
    end
    return keys[low] == key and low or nil
end

--- It spends no fuel, since only some VMs have the chain already.
---@param source table
---@param key any
---@return any key
local function next_frozen(source, key)
    local chain = chains[source]
    if not chain then
        local keys = keys_after(source, nil) or {}
        chain = { first = keys[1], after = {} }
        for i = 2, #keys do
            chain.after[keys[i - 1]] = keys[i]
        end
        chains[source] = chain
    end
    if key == nil then
        return chain.first
    elseif rawget(source, key) == nil then
        vm.fail("invalid key to 'next'")
    end
    return chain.after[key]
end

--- Skips keys that have been cleared since the list was made.
---@param source table
---@param keys any[]
---@param position integer
---@return any key
local function next_present(source, keys, position)
    repeat
        position = position + 1
    until keys[position] == nil or rawget(source, keys[position]) ~= nil
    keys[0] = position
    return keys[position]
end

---@param source table
---@param key any
---@return any key
local function next_listed(source, key)
    local keys = traversals[source] --[[@as any[]?]]
    local position = keys and (rawequal(keys[keys[0]], key) and keys[0] or position_of(keys, key))
    if not position then
        local work
        keys, work = keys_after(source, key)
        spend(work)
        if not keys then
            return nil
        end
        traversals[source], position = keys, 0
    end
    ---@cast keys any[]
    local following = keys[position + 1]
    if following == nil then
        traversals[source] = nil
    elseif rawget(source, following) == nil then
        return (next_present(source, keys, position))
    else
        keys[0] = position + 1
    end
    return following
end

--- The key after `key` in a plain table, and its value.
---@param source table
---@param key any
---@return any key, any value
local function step(source, key)
    if key == nil and traversals[source] then
        traversals[source] = nil
    end
    if key == nil or type(key) == "number" and key >= 1 and key < LAST_INDEX and floor(key) == key then
        local index = (key or 0) + 1
        local value = rawget(source, index)
        if value ~= nil then
            return index, value
        end
    end
    if is_frozen(source) then
        key = next_frozen(source, key)
    else
        key = next_listed(source, key)
    end
    if key == nil then
        return nil
    end
    return key, (rawget(source, key))
end

--- Finds the first key without sorting the rest, which most callers of next(t) never ask for.
---@param source table
---@return any key, any value
local function first_of(source)
    local first, count = nil, 0
    for key in next, source do
        count = count + 1
        if rank_of(key) == OTHER then
            first = nil
            break
        elseif first == nil or precedes(key, first) then
            first = key
        end
    end
    if first == nil then
        local key, value = step(source, nil)
        return key, value
    end
    spend(count)
    traversals[source] = nil
    return first, (rawget(source, first))
end

--- Lua's `next`.
---@param source any
---@param key any
---@return any key, any value
function order.next(source, key)
    local kind = check_table(source, 1, "next")
    local value
    if kind then
        key, value = kind.next(source, key)
    elseif key == nil and rawget(source, 1) == nil and not is_frozen(source) then
        key, value = first_of(source)
    else
        key, value = step(source, key_of(key))
    end
    if key == nil then
        return nil
    end
    return key, value
end

--- Lua's `pairs`.
---@param source any
---@return function step, any state, any start
function order.pairs(source)
    local kind = check_table(source, 1, "pairs")
    if kind then
        local iterate, state, start = kind.pairs(source)
        return iterate, state, start
    end
    return step, source, nil
end

--- Nil if the table is empty, false if its first key is, and otherwise true.
---@param source any
---@return boolean?
local function any_key(source)
    if type(source) == "table" and rawget(source, false) == nil then
        return next(source) ~= nil or nil
    end
    local key = order.next(source)
    return key and true
end

--- For the rewriter, where the result of next(t) is only tested: that needs no order, and no search.
---@param callee any what the script's name `next` holds
---@return any callee
function order.any_key_for(callee)
    return callee == order.next and any_key or callee
end

return order
