-- Loads a file of tests, and runs one of its cases. script/test/test.c calls these two.
local ffi = require "ffi"
local native = require "native"
local vm = require "vm"

local runner = {
    --- The file's cases by name, while it loads.
    ---@type table<string, function>?
    declaring = nil,
}

---@type table<string, function>
local cases = {}

function runner.load()
    runner.declaring = cases
    require("sources").load(ffi.string(native.tdi_test_file(vm.handle)))()
    runner.declaring = nil
end

function runner.run()
    local name = ffi.string(native.tdi_test_name(vm.handle))
    if not cases[name] then
        vm.fail("the file no longer declares this test")
    end
    cases[name](require "test.api.driver")
end

return runner
