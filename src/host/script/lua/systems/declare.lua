-- Declares a system to the world, and gives C its ways into this VM.
local make_driver = require "systems.driver"
local native = require "native"
local observe = require "systems.observe"
local read_options = require "systems.options"
local running = require "systems.running"
local traces = require "systems.traces"
local vm = require "vm"

local entries = vm.entries
assert(require("generated.c").td_Batch) -- declares it

local declare = {}

local last_entry = 0

--- Two numbers for tdi_vm_enter(), of which it returns the first. Every VM deals the same ones.
---@return integer
function declare.entry()
    last_entry = last_entry + 2
    return last_entry - 1
end

---@param name any
---@param options table
---@param fn function
---@return tdi.System
function declare.system(name, options, fn)
    local system = read_options(name, options)
    local entry, when = declare.entry(), system.when
    system.entry = entry
    if vm.owner and not native.tdi_lua_system(vm.handle, system.def, entry, when ~= nil) then
        vm.raise()
    end
    running.declared[#running.declared + 1] = system
    entries[entry] = function()
        traces.watch()
        entries[entry] = observe.driver(system, make_driver(system, fn))
        return entries[entry]()
    end
    entries[entry + 1] = when and observe.driver(system, function()
        running.system = running.NONE
        return (when())
    end)
    return system
end

return declare
