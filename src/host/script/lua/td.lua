-- The table `td`, which the modules below api/ fill.
local vm = require "vm"

---@class td
local td = {}

--- Functions that make a missing member of `td` on demand: each takes a name, and returns the value or nil.
--- `names`, if there is one, lists what it can make.
---@type { find: (fun(name: any): any), names: (fun(): string[])? }[]
local providers = {}

-- What they have made differs between VMs, so it is kept where `pairs(td)` and `rawget` do not see it.
local made = {}
setmetatable(made, {
    __index = function(_, name)
        for _, provider in ipairs(providers) do
            local value = provider.find(name)
            if value ~= nil then
                made[name] = value
                return value
            end
        end
        local known = {}
        for _, member in ipairs(vm.names(td)) do
            known[member] = true
        end
        for _, provider in ipairs(providers) do
            for _, member in ipairs(provider.names and provider.names() or {}) do
                known[member] = true
            end
        end
        vm.fail("td has no %s%s", vm.show(name),
            (vm.choices(name, vm.names(known)):gsub("%.? Valid: .*", "")))
    end,
})

return setmetatable(td, { providers = providers, __index = made })
