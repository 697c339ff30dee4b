-- References to records. Indexing is a chain of tests on the field's name, which a trace folds away.
local access = require "data.access"
local code = require "data.code"
local ffi = require "ffi"
local refusals = require "data.refusals"
local slots = require "data.slots"
local streams = require "streams"
local vm = require "vm"

local format = string.format

local records = {}

---@param info tdi.TypeInfo
---@param key any
---@return function? method of a random stream
function code.helpers.other_field(info, key)
    local methods = info.name == "random" and streams.methods or {}
    return methods[key] or refusals.field(info, key, vm.names(methods))
end

---@param kind table
---@param flavour tdi.Flavour
---@return function
local function make_index(kind, flavour)
    local unit, info = code.unit(), kind.info
    local lines = { 'return function(r, k) if $rawequal(k, "hidden_kind") then return @kind end',
        flavour.to_read, "local a = r.hidden_address" }
    for _, field in ipairs(info.fields) do
        local members = format("%s, %s, %s + %d", flavour.stamp, flavour.owner, flavour.offset, field.offset)
        lines[#lines + 1] = format('if k == "%s" then %s end', field.name,
            access.read(unit, slots.of_field(info, field), field.offset, members))
    end
    lines[#lines + 1] = "return ($other_field(@kind.info, k)) end"
    return (access.run(unit, kind, table.concat(lines, "\n")))
end

---@param kind table
---@param flavour tdi.Flavour
---@return function
local function make_newindex(kind, flavour)
    local unit, info = code.unit(), kind.info
    local lines, find = { "return function(r, k, v)" }, flavour.to_write .. "local a = r.hidden_address "
    for _, field in ipairs(info.fields) do
        local place = format("%s, %s + %d", flavour.owner, flavour.offset, field.offset)
        lines[#lines + 1] = format('if k == "%s" then %s return end', field.name,
            access.write(unit, slots.of_field(info, field), field.offset, find, "nil", place))
    end
    lines[#lines + 1] = "$refusals.field(@kind.info, k) end"
    return (access.run(unit, kind, table.concat(lines, "\n")))
end

--- Gives the kind `pairs` and `next`, which go by name and pass over what is nil, as for a table.
---@param kind table
local function add_iteration(kind)
    local info, first, after = kind.info, nil, nil
    function kind.next(ref, key)
        if not after then
            local names = vm.names(info.fields)
            first, after = names[1], {}
            for i, name in ipairs(names) do
                after[name] = names[i + 1] or false
            end
        end
        local name = first
        if type(key) ~= "nil" then
            name = after[key]
            if name == nil then
                refusals.field(info, key)
            end
        end
        if not name then
            return nil
        end
        local value = ref[name]
        if type(value) == "nil" then
            return kind.next(ref, name) -- a loop here would be a trace of its own for every caller
        end
        return name, value
    end
    function kind.pairs(ref)
        return kind.next, ref, nil
    end
end

---@return integer
local function no_length()
    return 0
end

--- The ctype of references to a record, and their kind.
---@param info tdi.TypeInfo
---@param flavour tdi.Flavour
---@return any ctype
---@return table kind
function records.define(info, flavour)
    local kind = access.kind(slots.of(info), "record")
    kind.length = no_length
    add_iteration(kind)
    if info.name == "random" then
        kind.name = "random stream"
        local stream_at = ffi.typeof("$ *", require("generated.c").td_Random)
        function kind.stream(ref, writing)
            return (ffi.cast(stream_at, kind.address(ref, writing)))
        end
    end
    return access.define(kind, flavour.members, function()
        return make_index(kind, flavour)
    end, function()
        return make_newindex(kind, flavour)
    end), kind
end

return records
