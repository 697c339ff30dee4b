-- The length of a table, as a function of its contents: the number of elements before the first nil.
--
-- LuaJIT's own answer for a table with a hole depends on how the table grew, which the JIT changes. So every
-- store that may leave a hole is noted here, and LuaJIT is asked only about tables that have never had one.
-- Values are tested with type(), since comparing cdata with nil calls a metamethod.
local rawget, select, type = rawget, select, type

local borders = {}

--- Ends the trace that is being recorded, as any function does that LuaJIT cannot compile. A guard calls it
--- before it loops: traces that ran into the loop would get the guard blacklisted, for all of its callers.
local end_trace = coroutine.running --[[@as function]]
borders.end_trace = end_trace

--- For each table that has had a hole, a count up to which no element follows a nil.
---@type table<table, integer>
local checked = setmetatable({}, { __mode = "k" })

--- For each table whose constructor may have left a hole, the number of its items.
---@type table<table, integer>
local listed = setmetatable({}, { __mode = "k" })

local open_count = 0

--- Notes that a table may have holes anywhere.
---@param t table
local function note_holes(t)
    checked[t] = 0
end
borders.note_holes = note_holes

--- Precedes a raw store.
---@param t table
---@param key number
---@param value any
function borders.note_store(t, key, value)
    local removes = type(value) == "nil"
    if removes == (type(rawget(t, key)) == "nil") then
        return
    elseif removes then
        if type(rawget(t, key + 1)) == "nil" then
            return
        end
    elseif type(rawget(t, key - 1)) ~= "nil" or key == 1 then
        return
    end
    local count = checked[t]
    if key >= 1 and (not count or count >= key) then
        checked[t] = 0
    end
end

--- Hands on the last values of a constructor, and counts them for `built`.
---@param ... any
---@return any ...
function borders.counted(...)
    open_count = select("#", ...)
    return ...
end

--- Follows a constructor. There is no loop, so that a trace folds it all and need not make the table.
---@param t table which has no metatable yet
---@param count integer? of its items; nil if it has keys that may be numbers
---@param is_open boolean? whether `counted` has given more items
---@return table t
function borders.built(t, count, is_open)
    if is_open then
        count = count + open_count
    end
    if not count or count > 9
        or count > 1 and type(t[1]) == "nil" or count > 2 and type(t[2]) == "nil"
        or count > 3 and type(t[3]) == "nil" or count > 4 and type(t[4]) == "nil"
        or count > 5 and type(t[5]) == "nil" or count > 6 and type(t[6]) == "nil"
        or count > 7 and type(t[7]) == "nil" or count > 8 and type(t[8]) == "nil" then
        checked[t], listed[t] = 0, count
    end
    return t
end

---@param t table
---@param count integer
---@return integer
local function search(t, count)
    end_trace()
    while count > 0 and type(rawget(t, count)) == "nil" do
        count = count - 1
    end
    while type(rawget(t, count + 1)) ~= "nil" do
        count = count + 1
    end
    return count
end

---@param t table
---@return integer
function borders.length(t)
    local count = checked[t]
    if not count then
        -- A trace may reuse an earlier length although the table has changed under another name.
        count = #t
        if type(rawget(t, count + 1)) == "nil" and (count == 0 or type(rawget(t, count)) ~= "nil") then
            return count
        end
        checked[t] = count
    end
    -- One push or pop since the last time takes no loop.
    if count > 0 and type(rawget(t, count)) == "nil" then
        count = count - 1
    elseif type(rawget(t, count + 1)) ~= "nil" then
        count = count + 1
    else
        return count
    end
    if count > 0 and type(rawget(t, count)) == "nil" or type(rawget(t, count + 1)) ~= "nil" then
        count = search(t, count)
    end
    checked[t] = count
    return count
end

--- Where `unpack` ends. It goes past holes among a constructor's items, so that `{ ... }` keeps arguments.
---@param t table
---@return integer
function borders.last_item(t)
    local length, last = borders.length(t), listed[t]
    if not last or last <= length then
        return length
    elseif type(rawget(t, last)) == "nil" then
        end_trace()
        while last > length and type(rawget(t, last)) == "nil" do
            last = last - 1
        end
    end
    return last
end

return borders
