-- Zones for the profiler. Scripts get nothing back, and are refused the same things whether it is on or off.
local native = require "native"
local vm = require "vm"

---@class td
local td = require "td"

local handle, state, type = vm.handle, vm.state, type
local begin, finish = native.tdi_vm_zone_begin, native.tdi_vm_zone_end

--- Opens a zone, which the profiler times. If it is left open, it ends with this call of the rule, or with
--- the view's frame.
---@param name string
function td.zone_begin(name)
    if type(name) ~= "string" then
        vm.fail("td.zone_begin: the name is %s; expected a string", vm.show(name))
    elseif state.profiled then
        begin(handle, name)
    end
end

--- Ends the innermost open zone. Where there is none, it does nothing.
---@param name? string Ends the innermost of this name instead, with any that are still open inside it.
function td.zone_end(name)
    if type(name) ~= "nil" and type(name) ~= "string" then
        vm.fail("td.zone_end: the name is %s; expected a string or nil", vm.show(name))
    elseif state.profiled then
        finish(handle, name)
    end
end
