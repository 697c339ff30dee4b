-- Random streams that scripts make. Their methods are generated, and serve any value whose kind has
-- `stream(value, writing)`, which gives a td_Random *.
local c = require "generated.c"
local ffi = require "ffi"
local vm = require "vm"

ffi.cdef("struct td_random_value { $ hidden_stream[1]; bool hidden_constant; };", c.td_Random)

local new = ffi.typeof("struct td_random_value")
local kind = { name = "random stream", lua_type = "userdata" }
local methods, meta = {}, {}
require("lazy").methods(methods, "generated.random")

-- A pointer into a value does not keep it from being collected, so the last one to give a pointer is held.
local held = {} -- luacheck: ignore 241

---@param value any
---@param writing boolean
---@return any
function kind.stream(value, writing)
    if writing and value.hidden_constant and vm.sealed then
        vm.fail("this random stream was made while scripts loaded, so drawing from it would hide state: "
            .. "keep it in td.state, or draw from stream:fork(salt)")
    end
    held[1] = value
    return value.hidden_stream
end

function meta.__index(_, key)
    if key == "hidden_kind" then return kind end
    return methods[key]
        or vm.fail("a random stream has no method %s%s", vm.show(key), vm.choices(key, vm.names(methods)))
end

require("vectors.refusals")(kind.name, {}, methods).complete(meta)

function meta.__newindex(_, key)
    vm.fail("a random stream has no field %s to set", vm.show(key))
end

---@param count ffi.cdata* a uint64_t
---@return string
local function digits(count)
    return (string.match(tostring(count), "%d+"))
end

function meta.__tostring(value)
    local stream = kind.stream(value, false)[0]
    return "<" .. digits(stream.key) .. ", " .. digits(stream.counter) .. ">"
end

ffi.metatype(new, meta)

return {
    methods = methods,

    ---@param from any a td_Random
    ---@return td.Random
    copy = function(from)
        local value = new() --[[@as any]]
        value.hidden_stream[0], value.hidden_constant = from, not vm.sealed
        return value
    end,
}
