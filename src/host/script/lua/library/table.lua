-- `table`, for plain tables and for the world's collections. Lengths are those of the scripts' `#`.
local checks = require "library.checks"
local guards = require "guards"
local order = require "library.order"
local vm = require "vm"

local concat, rawget, rawset, select, type, unpack = table.concat, rawget, rawset, select, type, unpack
local check_table, integer = checks.table, checks.integer
local check_store, length, spend = guards.check_store, guards.length, guards.spend
local last_item = guards.last_item

local MOST_RESULTS = 7900

-- On arm64, a loop whose limit is at the very end of 32 bits may be miscompiled.
local LAST_POSITION = 2 ^ 31 - 2

local library = { sort = require "library.sort" }

---@param source any
---@param kind table?
---@param index integer
---@return any
local function element(source, kind, index)
    if kind then
        return source[index]
    end
    return (rawget(source, index))
end

--- Moving elements is much cheaper than a turn of a script's loop.
---@param count number
local function spend_moves(count)
    if count > 8 then
        spend(math.floor(count / 8))
    end
end

---@param list any
---@param ... any the value, or a position and the value
function library.insert(list, ...)
    local kind, count, position, value = check_table(list, 1, "table.insert"), select("#", ...), ...
    local last = length(list)
    if count == 1 then
        position, value = last + 1, position
    elseif count == 2 then
        position = integer(position, 2, "table.insert")
        spend_moves(last - position)
    else
        vm.fail("wrong number of arguments to 'table.insert'; expected (list, [position,] value)")
    end
    if kind then
        kind.insert(list, position, value)
        return
    end
    check_store(list, position, value, "table.insert")
    if position <= last then
        if position < 1 or type(value) == "nil" then
            guards.note_holes(list)
        end
        for i = last, position, -1 do
            rawset(list, i + 1, rawget(list, i))
        end
    end
    rawset(list, position, value)
end

---@param list any
---@param position? integer
---@return any
function library.remove(list, position)
    local kind = check_table(list, 1, "table.remove")
    local last = length(list)
    position = position == nil and last or integer(position, 2, "table.remove")
    if position < 1 or position > last then
        return
    end
    spend_moves(last - position)
    if kind then
        return (kind.remove(list, position))
    end
    check_store(list, last, nil, "table.remove")
    local removed = rawget(list, position)
    if position < last then
        for i = position, last - 1 do
            rawset(list, i, rawget(list, i + 1))
        end
    end
    rawset(list, last, nil)
    return removed
end

---@param list any
---@param separator? string
---@param first? integer
---@param last? integer
---@return string
function library.concat(list, separator, first, last)
    local kind = check_table(list, 1, "table.concat")
    separator = separator == nil and "" or checks.text(separator, 2, "table.concat")
    first = first == nil and 1 or integer(first, 3, "table.concat")
    last = last == nil and length(list) or integer(last, 4, "table.concat")
    local parts, count = {}, 0
    for i = first, math.min(last, LAST_POSITION) do
        local value = element(list, kind, i)
        if type(value) == "number" then
            value = value + 0
        elseif type(value) ~= "string" then
            vm.fail("invalid value (%s) at index %d in table for 'table.concat'", vm.show(value), i)
        end
        count = count + 1
        parts[count] = value
    end
    local result = concat(parts, separator)
    checks.spend_bytes(#result + count * 16)
    return result
end

---@param ... any
---@return any ...
local function pass(...)
    return ...
end

--- LuaJIT cannot compile its own, so short lists have their own ways.
---@param list any
---@param first? integer
---@param last? integer
---@return any ...
function library.unpack(list, first, last)
    local kind = check_table(list, 1, "unpack")
    first = first == nil and 1 or integer(first, 2, "unpack")
    last = last == nil and (kind and length or last_item)(list) or integer(last, 3, "unpack")
    local count = last - first + 1
    if count <= 0 then
        return
    elseif count > MOST_RESULTS then
        vm.fail("too many results to unpack: %d; expected at most %d", count, MOST_RESULTS)
    elseif count > 4 then
        spend(count)
        local values = {}
        for i = 1, count do
            values[i] = element(list, kind, first + i - 1)
        end
        return pass(unpack(values, 1, count))
    end
    local a = element(list, kind, first)
    if count == 1 then
        return a
    end
    local b = element(list, kind, first + 1)
    if count == 2 then
        return a, b
    end
    local c = element(list, kind, first + 2)
    if count == 3 then
        return a, b, c
    end
    return a, b, c, (element(list, kind, last))
end

---@param ... any
---@return table
function library.pack(...)
    return (guards.built({ n = select("#", ...), ... }, select("#", ...)))
end

---@param source any
---@param first integer
---@param last integer
---@param to integer
---@param target? any
---@return any target
function library.move(source, first, last, to, target)
    target = target == nil and source or target
    local source_kind = check_table(source, 1, "table.move")
    local target_kind = check_table(target, 5, "table.move")
    first, last = integer(first, 2, "table.move"), integer(last, 3, "table.move")
    to = integer(to, 4, "table.move")
    spend_moves(last - first)
    local backwards = to > first and to <= last
        and (rawequal(source, target) or target_kind and source == target)
    for i = 0, last - first do
        local offset = backwards and last - first - i or i
        local value = element(source, source_kind, first + offset)
        if target_kind then
            target[to + offset] = value
        else
            check_store(target, to + offset, value, "table.move")
            rawset(target, to + offset, value)
        end
    end
    return target
end

---@param source any
---@return number
function library.maxn(source)
    local kind, most, count = check_table(source, 1, "table.maxn"), 0, 0
    for key in (kind and kind.pairs or pairs)(source) do
        count = count + 1
        if type(key) == "number" and key > most then
            most = key
        end
    end
    spend(count)
    return most
end

---@param list any
---@return integer
function library.getn(list)
    check_table(list, 1, "table.getn")
    return (length(list))
end

---@param source any
---@param visit fun(key: any, value: any): any
---@return any
function library.foreach(source, visit)
    check_table(source, 1, "table.foreach")
    for key, value in order.pairs(source) do
        spend(1)
        local result = visit(key, value)
        if result ~= nil then
            return result
        end
    end
end

---@param list any
---@param visit fun(index: integer, value: any): any
---@return any
function library.foreachi(list, visit)
    check_table(list, 1, "table.foreachi")
    for i = 1, length(list) do
        spend(1)
        local result = visit(i, list[i])
        if result ~= nil then
            return result
        end
    end
end

return library
