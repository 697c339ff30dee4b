-- `table.sort`: a stable merge sort, so ties and faulty comparisons give one result on every machine.
local checks = require "library.checks"
local guards = require "guards"
local new_table = require "table.new"

local rawget, rawset, lesser = rawget, rawset, math.min

local RUN = 6

---@alias tdi.Less fun(a: any, b: any): any

---@type tdi.Less
local function ascending(a, b)
    return a < b
end

--- With `values`, the items are positions in that. A closure would do the same, and not be compiled.
---@param a any
---@param b any
---@param less tdi.Less
---@param values? any[]
---@return any
local function precedes(a, b, less, values)
    if values then
        a, b = values[a], values[b]
    end
    return (less(a, b))
end

---@param items any[]
---@param first integer
---@param last integer
---@param less tdi.Less
---@param values? any[]
local function sort_run(items, first, last, less, values)
    for i = first + 1, last do
        local item, place = items[i], i
        while place > first and precedes(item, items[place - 1], less, values) do
            items[place] = items[place - 1]
            place = place - 1
        end
        items[place] = item
    end
end

--- Merges from[first..middle] with from[middle + 1..last].
---@param from any[]
---@param to any[]
---@param first integer
---@param middle integer
---@param last integer
---@param less tdi.Less
---@param values? any[]
local function merge(from, to, first, middle, last, less, values)
    local left, right = first, middle + 1
    for i = first, last do
        if left > middle or right <= last and precedes(from[right], from[left], less, values) then
            to[i], right = from[right], right + 1
        else
            to[i], left = from[left], left + 1
        end
    end
end

---@param items any[] used up
---@param count integer
---@param less tdi.Less
---@param values? any[]
---@return any[]
local function sorted(items, count, less, values)
    guards.spend(count)
    if count <= RUN then
        sort_run(items, 1, count, less, values)
        return items
    end
    for first = 1, count, RUN do
        sort_run(items, first, lesser(first + RUN - 1, count), less, values)
    end
    local spare, width = new_table(count, 0), RUN
    while width < count do
        guards.spend(math.floor(count / 4))
        for first = 1, count, 2 * width do
            local middle = lesser(first + width - 1, count)
            merge(items, spare, first, middle, lesser(middle + width, count), less, values)
        end
        items, spare, width = spare, items, 2 * width
    end
    return items
end

---@param list any
---@param kind table
---@param less tdi.Less
local function sort_collection(list, kind, less)
    local count = kind.length(list)
    local values, positions = new_table(count, 0), new_table(count, 0)
    for i = 1, count do
        values[i], positions[i] = list[i], i
    end
    kind.permute(list, sorted(positions, count, less, values))
end

---@param list any
---@param less? tdi.Less
return function(list, less)
    local kind = checks.table(list, 1, "table.sort")
    if less ~= nil and type(less) ~= "function" then
        checks.refuse_type(less, 2, "table.sort", "function")
    elseif kind then
        sort_collection(list, kind, less or ascending)
        return
    end
    guards.check_store(list, 1, rawget(list, 1), "table.sort")
    local count = guards.length(list)
    local items = new_table(count, 0)
    for i = 1, count do
        items[i] = rawget(list, i)
    end
    items = sorted(items, count, less or ascending)
    for i = 1, count do
        rawset(list, i, items[i])
    end
end
