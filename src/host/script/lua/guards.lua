-- Loads rewritten scripts, and gives them the guards that rewrite/writer.h lists. The scripts' library calls
-- the same guards, so that it opens no hole that the rewriter has closed.
--
-- A guard is inlined into every trace that passes it. So none ends in a tail call, and loops and messages are
-- left to functions that only rare paths call.
local borders = require "guards.borders"
local operators = require "guards.operators"
local stores = require "guards.stores"
local vm = require "vm"

local length, state = operators.length, vm.state

-- The clock is looked at when the fuel, modulo the first, comes to the second: not in a call's first turns.
local band, BETWEEN_LOOKS = bit.band, 512
local LOOK = band(vm.fuel, BETWEEN_LOOKS - 1)

local guards = {
    built = borders.built,
    check_store = stores.check_store,
    is_frozen = stores.is_frozen,
    last_item = borders.last_item,
    metatables = stores.metatables,
    note_holes = borders.note_holes,
    protect = stores.protect,
    seal = stores.seal,
}

--- Takes fuel for work that is as long as `turns` turns of a loop.
---@param turns number
function guards.spend(turns)
    local fuel = state.fuel - turns
    if fuel < 0 then
        vm.out_of_fuel()
    elseif band(LOOK - fuel, BETWEEN_LOOKS - 1) < turns then
        vm.check_time()
    end
    state.fuel = fuel
end

--- `#value`, as scripts have it.
---@param value any
---@return integer
function guards.length(value)
    return length(value) or #value
end

local for_scripts = {
    built = borders.built,
    counted = borders.counted,
    fail = vm.fail,
    global = stores.global,
    held = operators.held,
    is_vector = stores.is_vector,
    key = require "guards.keys",
    length = length,
    modulo = operators.modulo,
    place = stores.place,
    plain = operators.plain,
    power = operators.power,
    range = require "guards.ranges",
    sealed = stores.sealed,
    step = operators.step,
    store = stores.store,
    upvalue = stores.upvalue,
    with = stores.with,
}

function for_scripts.spend()
    local fuel = state.fuel - 1
    state.fuel = fuel
    if fuel < 0 then
        vm.out_of_fuel()
    elseif band(fuel, BETWEEN_LOOKS - 1) == LOOK then
        vm.check_time()
    end
end

---@type table<string, any>
local box = { name = "content" }

--- Gives a new table back by a way that a trace cannot follow, so that it really reads the fields.
---@param t table
---@return table t
function for_scripts.opaque(t)
    box.content = t
    return box[box.name]
end

---@param ... any
---@return any ...
function for_scripts.results(...)
    return ...
end

--- Gives a file in the roomy form its guards as globals, in a table that no script can get hold of.
---@param globals table
---@param file function
---@return function file
function for_scripts.with_globals(globals, file)
    local env = getfenv(file)
    return setfenv(file, setmetatable(globals, { __index = env, __newindex = env }))
end

-- These come from modules that need this one.
setmetatable(for_scripts, {
    __index = function(_, name)
        return name == "flat" and require "flat" or name == "any_key" and require("library.order").any_key_for
    end,
})

--- A file as a function, or nil and "name:line: cause" where it passes one of LuaJIT's limits.
---@param name string
---@param text string from tdi_rewrite()
---@param env table its globals
---@return function?, string?
function guards.load(name, text, env)
    local chunk, message = load(text, "@" .. name, "t", env)
    return chunk and chunk(for_scripts), message
end

return guards
