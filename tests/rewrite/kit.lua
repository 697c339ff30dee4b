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

--- Loads a source, seals all that it made, and returns what it returned.
function kit.load_sealed(source, globals)
    local env = kit.new_env(globals)
    local result = kit.load(source, env)()
    guards.seal { env, result }
    vm.sealed = true
    return result
end

function kit.assert_equal(found, expected)
    if found ~= expected then
        error("expected " .. tostring(expected) .. ", not " .. tostring(found), 2)
    end
end

--- `fn` must fail on that line of t.lua, with a message that holds each further argument.
function kit.assert_fails(fn, line, ...)
    local ok, message = pcall(fn)
    vm.state.fatal, vm.state.fuel = false, vm.fuel
    for _, part in ipairs { "t.lua:" .. line .. ": ", ... } do
        if ok or not string.find(message, part, 1, true) then
            error("expected '" .. part .. "' in: " .. (ok and "no error" or message), 2)
        end
    end
end

--- "prefix1,prefix2,..."
function kit.names(prefix, count)
    local list = {}
    for i = 1, count do
        list[i] = prefix .. i
    end
    return table.concat(list, ",")
end

--- A start that gives a file the roomy form.
kit.NO_UPVALUES_LEFT = string.gsub("local @ local function crowd() return @ end ", "@", kit.names("u", 60))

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
