-- With --explain, notes what each system that runs alone touches. A note is "kind", or "kind type-id", where
-- the kinds are those of systems/report.lua. C keeps the notes, since a system may run in any VM.
local host = require "host"
local native = require "native"
local vm = require "vm"

local state = vm.state

local observe = {
    enabled = host.explain and vm.deterministic,
    muted = false,
}

---@type tdi.System?
local watched
local watched_call = 0
--- The entity that the system is visiting: that of `each`, or else of its first loop over a query.
---@type number?
local own
--- The cursor of that loop, or true once it has ended.
---@type table|true|nil
local first_loop
--- The entities that the running call has spawned.
---@type table<number, boolean>
local spawned = {}
---@type table<tdi.System, table<string, boolean>>
local noted = {}

---@param kind string
---@param id? integer|string
function observe.note(kind, id)
    local system = watched
    if system and watched_call == state.call and not observe.muted then
        local what = id and kind .. " " .. id or kind
        if not noted[system][what] then
            noted[system][what] = true
            native.tdi_lua_observe(vm.handle, what, vm.where() or system.where)
        end
    end
end

--- A loop over a query has begun.
---@param cursor table
---@param text string its terms, as "id access optional" each
---@param reads integer[] the types that it reads
function observe.loop(cursor, text, reads)
    if watched and not watched.terms[1] and not watched.on and not first_loop then
        first_loop = cursor
        observe.note("loop", text)
        return
    end
    if first_loop == true then
        observe.note("second_loop")
    end
    for _, id in ipairs(reads) do
        observe.note("read", id)
    end
end

--- A loop has come to an entity, or with nil to its end.
---@param cursor table
---@param entity number?
function observe.visit(cursor, entity)
    if cursor == first_loop then
        own, first_loop = entity, entity and cursor or true
    end
end

---@param entity number
function observe.spawn(entity)
    spawned[entity] = not observe.muted
end

--- The system of a td.script has come to an entity.
---@param entity number
function observe.script(entity)
    own, first_loop = entity, {}
end

---@param system tdi.System
---@param driver function
---@return function
function observe.driver(system, driver)
    if not (observe.enabled and system.alone) then
        return driver
    end
    noted[system] = noted[system] or {}
    return function()
        local batch = state.batch
        watched, watched_call, first_loop, observe.muted = system, state.call, nil, false
        spawned = next(spawned) and {} or spawned
        own = batch ~= nil and batch.entities ~= nil and tonumber(batch.entities[0]) or nil
        if batch ~= nil then
            observe.note("ran")
        end
        return (driver())
    end
end

---@param type_id integer
---@param entity number 0 for a singleton
---@param writing boolean
local function note_access(type_id, entity, writing)
    local kind = writing and "write" or "read"
    if spawned[entity] then
        observe.note("use_spawned")
    else
        observe.note(entity == own and kind .. "_own" or kind, type_id)
    end
end

-- With --explain, every way from Lua to a component or singleton passes one of these two.
if observe.enabled then
    local root, find = native.tdi_data_root, native.tdi_data_find
    function native.tdi_data_root(handle, type_id, entity, writing)
        note_access(type_id, entity, writing)
        return (root(handle, type_id, entity, writing))
    end
    function native.tdi_data_find(handle, address, type_id, epoch, root_id, entity, offset, writing)
        if root_id > 0 then
            note_access(root_id, entity, writing)
        end
        return (find(handle, address, type_id, epoch, root_id, entity, offset, writing))
    end
end

return observe
