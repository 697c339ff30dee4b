-- `require`, for the game's own files.
local absent = require "library.absent"
local checks = require "library.checks"
local errors = require "library.errors"
local sources = require "sources"
local vm = require "vm"

local find, gsub, match = string.find, string.gsub, string.match

local BUILT_IN = { bit = true, coroutine = true, math = true, string = true, table = true, td = true }

local modules = {}

--- What each file returned, and what each name has meant.
---@type table<string, any>, table<string, string>
local results, files = vm.keep({}), {}

--- The path without ".lua", which stays inside the game's folder on every system.
---@param name string
---@return string
local function stem_of(name)
    local stem = gsub(name, "%.", "/")
    if find(name, "^[/\\]") or find(name, "..", 1, true) or find(name, "^%a:") then
        vm.fail("cannot require %s: scripts cannot reach files outside the game; name a module from the "
            .. "game's folder, as in require \"enemies.bat\"", vm.show(name))
    elseif find("/" .. stem .. "/", "//", 1, true) or find(name, '[%z\1-\31\\:*?"<>|]') or #name > 200 then
        vm.fail("%s is not the name of a module; for enemies/bat.lua, write require \"enemies.bat\"",
            vm.show(name))
    end
    return stem
end

---@param name string
---@return string?
local function file_of(name)
    local stem = stem_of(name)
    for _, file in ipairs { stem .. ".lua", stem .. "/init.lua" } do
        if results[file] ~= nil or not vm.sealed and sources.exists(file) then
            return file
        end
    end
end

---@param name string
local function refuse_missing(name)
    local stem, library = stem_of(name), match(name, "^[^.]*")
    if absent[library] then
        vm.fail("'%s' is not available: %s", library, absent[library])
    elseif vm.sealed then
        vm.fail("module '%s' was not loaded with the game, and loading it now would differ from thread to "
            .. "thread; require it at the top of the file", name)
    end
    vm.fail("module '%s' not found: the game has no %s.lua and no %s/init.lua", name, stem, stem)
end

local run

--- The files being loaded, outermost first. They are read from the stack, which stays true when a script
--- catches a module's error.
---@return string[]
local function files_loading()
    local chain = {}
    for level = 2, math.huge do
        local info = debug.getinfo(level, "f")
        if not info then
            break
        elseif info.func == run then
            table.insert(chain, 1, (select(2, debug.getlocal(level, 1))))
        end
    end
    return chain
end

---@param file string
---@param name string
function run(file, name)
    local ok, chunk = pcall(sources.load, file)
    if not ok then
        -- Only the VM that read the file could describe the fault, so no script may catch it.
        local message = tostring(chunk)
        if find(message, "^[^:]*%.lua:%d+:") then
            errors.make_fatal(message)
        end
        vm.fatal(message)
    end
    local result = chunk(name)
    results[file] = result == nil or result
end

---@param name string
---@return any
function modules.require(name)
    name = checks.text(name, 1, "require")
    if files[name] then
        return results[files[name]]
    elseif BUILT_IN[name] then
        return vm.env[name]
    end
    local file = file_of(name)
    if not file then
        return refuse_missing(name)
    elseif results[file] == nil then
        local chain = files_loading()
        for i, loading in ipairs(chain) do
            if loading == file then
                vm.fail("modules require each other in a circle: %s -> %s; move what they share to a "
                    .. "module of its own", table.concat(chain, " -> ", i), file)
            end
        end
        run(file, name)
    end
    files[name] = file
    return results[file]
end

return modules
