-- Lua that others have written: it must load with its functions on the same lines, and LuaJIT's own
-- bytecode lister must list the same when it has been rewritten.
local guards = require "guards"
local kit = require "kit"
local rewrite = require "rewrite"
local util = require "jit.util"
local vm = require "vm"

local function read(path)
    local file = assert(io.open(path, "rb"))
    local text = file:read("*a")
    file:close()
    return text
end

--- The lines on which the functions within `fn` begin.
local function first_lines(fn, lines)
    for index = 1, util.funcinfo(fn).gcconsts do
        local constant = util.funck(fn, -index)
        if type(constant) == "proto" then
            lines[#lines + 1] = util.funcinfo(constant).linedefined
            first_lines(constant, lines)
        end
    end
    return lines
end

local function listing(lister, fn)
    local pieces = {}
    local out = { write = function(_, text) pieces[#pieces + 1] = text end, flush = function() end }
    lister.dump(fn, out, true)
    return table.concat(pieces)
end

local count, lister_source = 0, nil
local finder = assert(io.popen("find /usr/share/lua /usr/share/luajit* -type f -name '*.lua' 2>/dev/null"))
for path in finder:lines() do
    vm.state.fuel = vm.fuel
    local source = read(path)
    local plain, text, message = kit.load_plain(source, _G), rewrite(source)
    if plain and not string.find(message or "", "are not available") then
        local rewritten = assert(guards.load("t.lua", assert(text, message), _G))
        local expected = table.concat(first_lines(plain, {}), " ")
        assert(table.concat(first_lines(rewritten, {}), " ") == expected, path)
        count = count + 1
    else
        assert(not text, path)
    end
    if string.find(path, "/jit/bc%.lua$") then
        lister_source = source
        package.loaded["jit.vmdef"] = dofile(string.gsub(path, "bc%.lua$", "vmdef.lua"), nil)
    end
end
finder:close()
print(count > 0 and count .. " files" or "SKIPPED: this machine has no Lua files in /usr/share")

if lister_source then
    local subject = kit.load_plain(lister_source, _G)
    local expected = listing(kit.load_plain(lister_source, _G)(), subject) -- running changes bytecode
    assert(#expected > 1000 and listing(kit.load(lister_source, _G)(), subject) == expected)
end
