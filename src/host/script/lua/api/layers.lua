-- Names for the 64 layers of colliders, since a Lua number has only 53 bits.
local arguments = require "arguments"
local bit = require "bit"
local ffi = require "ffi"
local guards = require "guards"
local vm = require "vm"

---@class td
local td = require "td"

---@type any, any, any, any
local band, bor, bnot, lshift = bit.band, bit.bor, bit.bnot, bit.lshift
require "data.scalars" -- which defines the next
local to_script = require("data.code").helpers.read_wide

local COUNT = 64
local NONE, ONE = ffi.cast("uint64_t", 0), ffi.cast("uint64_t", 1)

--- What `Collider.layer`, `Collider.mask` and the filters of queries take: a whole number with a bit for
--- each layer, or beyond 2^53 a string such as `"0x8000000000000001"`.
---@alias td.LayerSet integer|string

--- Makes sets of layers from their names. Each function takes any number of names and other sets.
---@class td.Layers
---@field of fun(...: td.LayerSet): td.LayerSet These layers.
---@field except fun(...: td.LayerSet): td.LayerSet All layers but these.
---@field has fun(set: td.LayerSet, ...: td.LayerSet): boolean Whether the set has any of these.
---@field without fun(set: td.LayerSet, ...: td.LayerSet): td.LayerSet The set, less these.

---@param names any
---@return table<string, any> bits by name
local function number_layers(names)
    if type(names) ~= "table" then
        arguments.refuse(names, "td.layers", "names", 'a list such as { "ground", "hero" }')
    end
    local bits, listed = {}, guards.length(names)
    if listed > COUNT then vm.fail("td.layers: it lists %d layers; expected at most %d", listed, COUNT) end
    for key, value in vm.env.pairs(names) do
        local name, number = key, value
        if type(key) == "number" then name, number = value, key end
        if type(name) ~= "string" or not string.find(name, "^[%a_]") then
            arguments.refuse(name, "td.layers", "name", "a string that starts with a letter")
        elseif bits[name] then
            vm.fail("td.layers: it lists %s twice", vm.show(name))
        end
        bits[name] = lshift(ONE, arguments.integer(number, "td.layers", name, 1, COUNT) - 1)
    end
    return bits
end

--- Names up to 64 layers: `local layers = td.layers { "ground", "hero", ghost = 64 }`. The first is the one
--- that a collider is in by default. Then `layer = layers.of "hero", mask = layers.except("hero", "ghost")`.
--- Saves hold the numbers, so add new names at the end.
---@param names table A list of names, or numbers from 1 to 64 by name, or both.
---@return td.Layers
function td.layers(names)
    local bits = number_layers(names)

    ---@param where string
    ---@param layer any
    ---@return any
    local function bits_of(where, layer)
        if type(layer) ~= "string" or string.sub(layer, 1, 2) == "0x" then
            return (arguments.layers(layer, where, "layer"))
        end
        return bits[layer]
            or vm.fail("%s: there is no layer %s%s", where, vm.show(layer), vm.choices(layer, vm.names(bits)))
    end

    ---@param where string
    ---@param ... any
    ---@return any
    local function union(where, ...)
        local count, all = select("#", ...), NONE
        if count == 1 then return (bits_of(where, (...))) end
        for _, layer in ipairs({ ... }) do
            count, all = count - 1, bor(all, bits_of(where, layer))
        end
        if count > 0 then arguments.refuse(nil, where, "layer", "a name or a set of layers") end
        return all
    end

    return {
        of = function(...) return (to_script(union("layers.of", ...), false)) end,
        except = function(...) return (to_script(bnot(union("layers.except", ...)), false)) end,
        has = function(set, ...)
            return band(bits_of("layers.has", set), union("layers.has", ...)) ~= NONE
        end,
        without = function(set, ...)
            local kept = bnot(union("layers.without", ...))
            return (to_script(band(bits_of("layers.without", set), kept), false))
        end,
    }
end
