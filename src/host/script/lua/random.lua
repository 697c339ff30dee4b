-- The stream of the entity that a rule is visiting.
local native = require "native"
local vm = require "vm"

local handle, draw, stream = vm.handle, native.tdi_vm_random, native.tdi_vm_stream

local random = {}

--- From 0 up to but not including 1.
---@return number
function random.double()
    return draw(handle)
end

--- A td_Random *, to draw from at once.
---@return ffi.cdata*
function random.stream()
    return stream(handle)
end

return random
