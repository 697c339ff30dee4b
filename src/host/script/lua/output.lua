-- Where `print` goes.
local native = require "native"
local vm = require "vm"

local write = native.tdi_vm_print

local output = {}

--- Every VM runs sim.lua, but only the first is heard doing so.
---@param text string without its newline
function output.line(text)
    if not vm.loading or vm.role == "first" then
        write(vm.handle, text, #text)
        vm.check()
    end
end

return output
