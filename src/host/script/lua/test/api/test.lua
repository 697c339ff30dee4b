-- Declaring a test.
local arguments = require "arguments"
local native = require "native"
local runner = require "test.runner"
local td = require "td"
local vm = require "vm"

local OPTIONS = { "seed", "start" }

---@class td.TestOptions
---@field start? boolean false leaves out the game's start functions, for an empty world; default true
---@field seed? integer of every random draw; by default that of `--seed`, or 0

--- Declares a test, in a file of the game's `tests` folder. `tandem test` runs each in a new world, between
--- ticks, where the whole of `td` may be used and takes effect at once. It passes unless it raises an error.
---@param name string
---@param options td.TestOptions
---@param run fun(t: td.Test)
---@overload fun(name: string, run: fun(t: td.Test))
function td.test(name, options, run)
    if run == nil and type(options) ~= "table" then
        options, run = {}, options --[[@as function]]
    end
    local cases = runner.declaring
    if not cases then
        return vm.fail("td.test belongs at the top level of a file in the tests folder")
    end
    if arguments.text(name, "td.test", "name"):find("%c") then
        vm.fail("td.test: the name must be one line, with no control characters")
    elseif cases[name] then
        vm.fail("td.test: this file already has a test named %s", vm.show(name))
    elseif type(options) ~= "table" then
        arguments.refuse(options, "td.test", "options", "a table")
    elseif type(run) ~= "function" then
        arguments.refuse(run, "td.test", "run", "a function")
    end
    for _, key in ipairs(vm.names(options)) do
        if key ~= "seed" and key ~= "start" then
            vm.fail("td.test: unknown option %s%s", vm.show(key), vm.choices(key, OPTIONS))
        end
    end
    local starts = options.start == nil or arguments.boolean(options.start, "td.test", "start")
    local seed = options.seed == nil and -1 or arguments.integer(options.seed, "td.test", "seed", 0, 2 ^ 53)
    if not native.tdi_test_add_case(vm.handle, name, starts, seed) then
        vm.raise()
    end
    cases[name] = run
end
