-- What the rewriter's tests share.
local guards = require "guards"
local rewrite = require "rewrite"
local vm = require "vm"

local kit = {}

--- A source as a function, rewritten. The VM is as it is while scripts load.
function kit.load(source, env)
    vm.sealed, vm.state.fatal, vm.state.fuel = false, false, vm.fuel
    return assert(guards.load("t.lua", assert(rewrite(source)), env))
end

--- The same, left to LuaJIT alone.
function kit.load_plain(source, env)
    return load(source, "@t.lua", "t", env)
end

--- Globals of a game of its own, with the scripts' library.
function kit.new_env(globals)
    local env = globals or {}
    for name, value in pairs(vm.env) do
        env[name] = env[name] or value
    end
    env._G = env
    return env
end

--- Calls `test` with each seed of "FIRST-LAST", after seeding math.random.
function kit.for_seeds(range, test)
    local first, last = string.match(range, "^(%d+)%-(%d+)$")
    for seed = assert(tonumber(first), "seeds are written FIRST-LAST"), tonumber(last) do
        math.randomseed(seed)
        vm.state.fuel = vm.fuel
        test(seed)
    end
end

function kit.pick(list)
    return list[math.random(#list)]
end

return kit
