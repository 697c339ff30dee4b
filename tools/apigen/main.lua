-- Generates the Lua bindings, the annotations for editors and the API reference, in the current folder.
-- With --check it changes nothing, and fails if a generated file is stale.
package.path = arg[0]:gsub("[^/]*$", "../?.lua;", 1) .. package.path

local generate = require "apigen.generate"
local text = require "apigen.text"

---@param folders string[] those that do not exist are empty
---@return table<string, string> files by path
local function read_all(folders)
    local files = {}
    for _, folder in ipairs(folders) do
        local command = ("test ! -d %s || find %s -type f ! -name '.*'"):format(folder, folder)
        local listing = assert(io.popen(command))
        for path in listing:lines() do
            local file = assert(io.open(path, "rb"))
            files[path] = file:read("*a")
            file:close()
        end
        listing:close()
    end
    return files
end

---@param path string
---@param content string
local function write(path, content)
    os.execute("mkdir -p " .. path:match("^(.*)/"))
    local file = io.open(path, "wb")
    if not (file and file:write(content) and file:close()) then text.fail("cannot write %s", path) end
end

---@param check boolean
local function run(check)
    local sources, old = read_all(generate.SOURCES), read_all(generate.TARGETS)
    for path in pairs(sources) do
        if old[path] or not (path:find("%.h$") or path:find("%.lua$")) then sources[path] = nil end
    end
    local new, stale = generate.files(sources, dofile("tools/apigen/rules.lua")), {}
    for _, files in ipairs({ old, new }) do
        for path in pairs(files) do
            stale[path] = old[path] ~= new[path] or nil
        end
    end
    local paths = text.sorted_keys(stale)
    if check and #paths > 0 then
        text.fail("these are stale; run ./dev apigen:\n  %s", table.concat(paths, "\n  "))
    end
    for _, path in ipairs(paths) do
        if new[path] then write(path, new[path]) else assert(os.remove(path)) end
        print((new[path] and "wrote " or "removed ") .. path)
    end
end

if #arg > 1 or (arg[1] and arg[1] ~= "--check") then
    io.stderr:write("Usage: ./dev apigen [--check]\n")
    os.exit(2)
end
local ok, problem = xpcall(run, function(cause)
    return type(cause) == "table" and cause.message or debug.traceback(cause)
end, arg[1] == "--check")
if not ok then
    io.stderr:write("apigen: ", problem, "\n")
    os.exit(1)
end
