-- The state of loops over lists of entities. A script holds only a key, and a cursor that a loop has finished
-- with, or that was left over from an earlier entity, serves the next loop, so that loops make no garbage.
local ffi = require "ffi"
local vm = require "vm"

local state = vm.state

--- Loops that were left by `break` keep their cursors until the call ends. Beyond these, they are garbage.
local POOLED = 64

---@class tdi.Cursor
---@field index integer of the entities that have been visited
---@field count integer
---@field entities any double *, from 0
---@field buffer any its own memory
---@field capacity integer of `buffer`
---@field epoch number for its user
---@field owner any for its user
---@field call number with `row`, when it was opened; 0 once it is closed
---@field row integer
---@field next_free integer

local cursors = {}

---@return tdi.Cursor
local function new_cursor()
    local buffer = ffi.new("double[?]", 16)
    return { index = 0, count = 0, entities = buffer, buffer = buffer, capacity = 16, epoch = 0, owner =
        false,
        call = 0, row = 0, next_free = 0 }
end

---@type table<any, tdi.Cursor>
local by_key = setmetatable({}, { __mode = "k" })
---@type tdi.Cursor[]
local pooled = {}
local pool = { call = 0, row = 0, used = 0, free = 0 }
local KEY = { name = "loop state", lua_type = "userdata" }
ffi.cdef "struct td_loop { bool hidden_unused; };"
local new_key = ffi.metatype("struct td_loop", {
    __index = { hidden_kind = KEY },
    __tostring = function() return KEY.name end,
})

--- A cursor at the start of an empty list.
---@return any key
---@return tdi.Cursor
function cursors.open()
    if pool.call ~= state.call or pool.row ~= state.row then
        pool.call, pool.row, pool.used, pool.free = state.call, state.row, 0, 0
    end
    ---@type any
    local key = pool.free
    local cursor
    if key ~= 0 then
        cursor = pooled[key]
        pool.free = cursor.next_free
    elseif pool.used < POOLED then
        key = pool.used + 1
        pool.used = key
        cursor = pooled[key] or new_cursor()
        pooled[key] = cursor
    else
        key, cursor = new_key(), new_cursor()
        by_key[key] = cursor
    end
    cursor.index, cursor.count, cursor.call, cursor.row = 0, 0, state.call, state.row
    return key, cursor
end

---@param key any
---@return tdi.Cursor
function cursors.at(key)
    local cursor = (type(key) == "number" and pooled or by_key)[key]
    if not cursor or cursor.call ~= state.call or cursor.row ~= state.row then
        vm.fail("this loop has ended, or was begun in an earlier system or frame")
    end
    return cursor
end

---@param key any
---@param cursor tdi.Cursor
function cursors.close(key, cursor)
    cursor.call = 0
    if type(key) == "number" then
        cursor.next_free, pool.free = pool.free, key
    end
end

--- Points `entities` at the cursor's own buffer, with room for `count`. What it held may be lost.
---@param cursor tdi.Cursor
---@param count integer
function cursors.reserve(cursor, count)
    if count > cursor.capacity then
        cursor.buffer = ffi.new("double[?]", 2 * count)
        cursor.capacity = 2 * count
    end
    cursor.entities = cursor.buffer
end

return cursors
