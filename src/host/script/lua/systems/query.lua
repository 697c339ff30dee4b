-- A list of terms, the entities that match it, and the loop over them.
local c = require "generated.c"
local cursors = require "cursors"
local ffi = require "ffi"
local native = require "native"
local observe = require "systems.observe"
local refs = require "data.refs"
local td = require "td"
local terms = require "systems.terms"
local vm = require "vm"

local format, concat = string.format, table.concat
local handle, state = vm.handle, vm.state
local list_matches, structure_of = native.tdi_lua_query, native.tdi_lua_structure

---@class tdi.Query
---@field struct any td_Query
---@field step function the iterator
---@field step_entity function one that gives only the entity; `query.columns` then gives the rest
---@field text string for systems.observe
---@field reads integer[]
---@field varies boolean its matches may change while no row moves
---@field entities any double[]: the matches, shared by all its loops until rows move
---@field count integer
---@field capacity integer
---@field call number when they were listed
---@field structure number
---@field loops integer that are under way on `entities`

local query = {}

local STEP = [[
local query, at, close, state, handle, matches, observe, latest, parts = ...
%s
local struct = query.struct
local function columns(entity)
    return %s
end
local function step_entity(key)
    local cursor = at(key)
    local index, count = cursor.index, cursor.count
    if cursor.epoch ~= state.epoch then
        while index < count and not matches(handle, struct, %d, cursor.entities[index]) do
            index = index + 1
        end
    end
    if index >= count then
        if cursor.owner == query and cursor.entities == query.entities then
            query.loops = query.loops - 1
        end
        close(key, cursor)
        if observe then observe.visit(cursor, nil) end
        return nil
    end
    local entity = cursor.entities[index]
    cursor.index = index + 1
    if observe then observe.visit(cursor, entity) end
    latest.columns = columns
    return entity
end
return step_entity, function(key)
    local entity = step_entity(key)
    if entity then return entity%s end
end
]]

--- The `columns` of the loop that last took a step.
---@type { columns: function }
local latest = { columns = error }

---@param entity number
---@return any ...
function query.columns(entity)
    return latest.columns(entity)
end

---@param self tdi.Query
---@param list tdi.Term[]
---@return function step_entity
---@return function step
local function make_steps(self, list)
    local parts, locals, results = {}, {}, {}
    for i, term in ipairs(list) do
        local is_tag = term.info.size == 0
        if term.gives and is_tag and not term.optional then
            results[#results + 1] = "true"
        elseif term.gives then
            local has, component = td.has, term.info.handle
            parts[i] = is_tag and function(entity) return has(entity, component) or nil end
                or refs.getter(term.info)
            locals[#locals + 1] = format("local get%d = parts[%d]", i, i)
            results[#results + 1] = format("(get%d(entity))", i)
        end
    end
    local values = concat(results, ", ")
    local text = format(STEP, concat(locals, "\n"), values, #list, results[1] and ", " .. values or "")
    return vm.compile(text, "query", self, cursors.at, cursors.close, state, handle,
        native.tdi_lua_still_matches,
        observe.enabled and observe, latest, parts)
end

--- References check their own writes, and a tag has nothing to read, so C is asked for less than the terms
--- say.
---@param list tdi.Term[]
---@return tdi.Query
local function make_query(list)
    local self = { struct = c.td_Query(), reads = {}, varies = false, entities = false, count = 0,
        capacity = 0, call = 0, structure = 0, loops = 0 }
    local texts = {}
    for i, term in ipairs(list) do
        local access = term.access == "write" and "read" or term.access
        if access == "read" and term.info.size == 0 and not term.optional then
            access = "with"
        end
        self.struct.terms[i - 1] = { term.info.id, terms.ACCESS[access], term.optional }
        self.reads[#self.reads + 1] = (access == "read" or access == "changed") and term.info.id or nil
        self.varies = self.varies or access == "changed"
        texts[i] = format("%d %s %s", term.info.id, term.access, tostring(term.optional))
    end
    self.text = concat(texts, " ")
    self.step_entity, self.step = make_steps(self, list)
    return self
end

--- A tree by term. A node holds the query of the path to it under the key `known`, which no script can pass.
local known = {}

---@param where string
---@param ... any
---@return tdi.Query
local function find_or_make(where, ...)
    local count, node, list = select("#", ...), known, {}
    if count == 0 or count > terms.MAX then
        vm.fail("%s: expected 1 to %d components or terms, not %d", where, terms.MAX, count)
    end
    for i = 1, count do
        local value = select(i, ...)
        list[i] = terms.of(value, where)
        node[value] = node[value] or {}
        node = node[value]
    end
    node[known] = node[known] or make_query(list)
    return node[known]
end

local NOTHING = {}

--- Up to four terms are found without a loop, which would split the caller's trace.
---@param where string
---@param ... any
---@return tdi.Query
function query.of(where, ...)
    local count, first, second, third, fourth = select("#", ...), ...
    local node = known[first] or NOTHING
    if count > 1 then node = node[second] or NOTHING end
    if count > 2 then node = node[third] or NOTHING end
    if count > 3 then node = node[fourth] or NOTHING end
    for i = 5, count do
        node = node[select(i, ...)] or NOTHING
    end
    return node[known] or find_or_make(where, ...)
end

---@param self tdi.Query
local function refresh(self)
    if self.call ~= state.call then
        self.loops = 0
    elseif self.loops > 0 then
        self.entities, self.capacity, self.loops = false, 0, 0
    end
    self.call = 0
    local count = list_matches(handle, self.struct, self.entities or nil, self.capacity)
    vm.check()
    if count > self.capacity or not self.entities then
        local capacity = count + math.floor(count / 4) + 8
        self.entities = ffi.new("double[?]", capacity)
        self.capacity = capacity
        list_matches(handle, self.struct, self.entities, capacity)
    end
    self.count, self.call = count, state.call
end

--- Begins a loop.
---@param self tdi.Query
---@return any key for its steps
function query.loop(self)
    local structure = structure_of(handle)
    if self.call ~= state.call or self.structure ~= structure or self.varies then
        refresh(self)
        self.structure = structure
    end
    local key, cursor = cursors.open()
    cursor.entities, cursor.count, cursor.epoch, cursor.owner = self.entities, self.count, state.epoch, self
    self.loops = self.loops + 1
    if observe.enabled then
        observe.loop(cursor, self.text, self.reads)
    end
    return key
end

return query
