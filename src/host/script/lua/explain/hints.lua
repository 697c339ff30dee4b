-- What to add to a message: the name that was probably meant, or why a part of Lua is missing.
local absent = require "library.absent"
local ffi = require "ffi"
local native = require "native"
local vm = require "vm"

local find, gmatch, gsub, match = string.find, string.gmatch, string.gsub, string.match

local KEYWORDS = {}
for word in gmatch([[and break do else elseif end false for function goto if in local nil not or repeat return
    then true until while]], "%a+") do
    KEYWORDS[word] = true
end

local hints = {}

---@param wrong string
---@param names table<string, any>
---@return string? hint
local function suggest(wrong, names)
    names[wrong] = nil
    return (match(vm.choices(wrong, vm.names(names)), "^; did you mean '.-'%?"))
end

--- A line as its author wrote it, less strings and comments.
---@param frame tdi.Frame
---@return string
local function code_of(frame)
    local size = ffi.new("size_t[1]")
    local start = native.tdi_lua_source_line(vm.handle, frame.file, frame.line, size)
    local line = start ~= nil and ffi.string(start, math.min(tonumber(size[0]) or 0, 1000)) or ""
    return (gsub(gsub(gsub(line, "\\.", ""), "([\"']).-%1", '""'), "%-%-.*", ""))
end

--- The variables that a frame can see, each in a list of one so that nil counts.
---@param thread thread
---@param frame tdi.Frame
---@return table<string, any[]>
local function variables_of(thread, frame)
    local variables = {}
    for name, value in next, vm.env do
        variables[name] = { value }
    end
    for _, read in ipairs {
        function(i) return debug.getupvalue(frame.func, i) end,
        function(i) return debug.getlocal(thread, frame.level, i) end,
    } do
        for i = 1, 255 do
            local name, value = read(i)
            if name and find(name, "^[%a_][%w_]*$") then
                variables[name] = { value }
            end
        end
    end
    return variables
end

--- The fields of a value, with those that it inherits, found without running a script.
---@param value any
---@return table<any, any>?
local function fields_of(value)
    if type(value) == "string" then
        value = vm.env.string
    end
    local fields = type(value) == "table" and {} or nil
    for _ = 1, 20 do
        if not fields or type(value) ~= "table" then
            break
        end
        for key, field in next, value do
            if fields[key] == nil then
                fields[key] = field
            end
        end
        local metatable = debug.getmetatable(value)
        value = metatable and rawget(metatable, "__index")
    end
    return fields
end

--- The names that a file declares with `local`. One that is misspelt wherever a function uses it is not among
--- that function's upvalues.
---@param frame tdi.Frame
---@param names table<string, any>
local function add_declared(frame, names)
    for line = math.max(1, frame.line - 2000), frame.line do
        local code = code_of({ file = frame.file, line = line, level = frame.level, func = frame.func })
        for name in gmatch(match(code, "^%s*local%s+([%w_,%s]+)") or "", "[%a_][%w_]*") do
            names[name] = not KEYWORDS[name] or nil
        end
    end
end

--- Follows a chain such as `a.b:c` to its first nil.
---@param chain string
---@param variables table<string, any[]>
---@param frame tdi.Frame
---@return string? name, string? hint
local function first_missing(chain, variables, frame)
    local root = match(chain, "^[%w_]+")
    local value, path = variables[root] and variables[root][1], root
    if value == nil and absent[root] then
        return root, "; '" .. root .. "' is not available: " .. absent[root]
    elseif not variables[root] then
        local names = {}
        for name in next, variables do
            names[name] = true
        end
        add_declared(frame, names)
        return root, suggest(root, names)
    end
    for name in gmatch(chain, "[.:]([%w_]+)") do
        local fields = fields_of(value)
        if not fields then
            return nil
        end
        value, path = fields[name], path .. "." .. name
        if value == nil then
            return name, absent[path] and "; '" .. path .. "' is not available: " .. absent[path]
                or suggest(name, fields)
        end
    end
end

--- For a message about a nil: looks along the line for the name that has no value.
---@param cause string
---@param thread thread
---@param frame tdi.Frame
---@return string?
local function about_nil(cause, thread, frame)
    local named = match(cause, "%l+ '([%w_]+)' %(a nil value%)")
    local variables = variables_of(thread, frame)
    local code = gsub(code_of(frame), "%.%.+", " ")
    for before, chain, after in gmatch(code, "()%f[%w_]([%a_][%w_.:]*)()") do
        local follows_value = find(string.sub(code, before - 1, before - 1), "[.:]")
        local is_target = not find(chain, "[.:].*[.:]") and find(code, "^%s*=[^=]", after)
            and (not find(chain, "[.:]") or variables[match(chain, "^[%w_]+")])
        if not KEYWORDS[chain] and not follows_value and not is_target then
            local name, hint = first_missing(chain, variables, frame)
            if hint and name == named then
                return hint
            elseif hint and not named then
                return "; '" .. name .. "' is nil" .. hint
            end
        end
    end
    local method = match(cause, "call method '([%w_]+)'")
    return method and find(code, '[")]%s*:' .. method) and suggest(method, fields_of("") or {}) or nil
end

--- The list of files is the machine's, so a script that catches the error does not see this.
---@param name string
---@return string?
local function about_module(name)
    local room = 65536
    local buffer, names = ffi.new("char[?]", room), {}
    native.tdi_lua_list_files(vm.handle, buffer, room)
    for stem in gmatch(ffi.string(buffer), "([^\n]+)%.lua\n") do
        names[gsub(gsub(stem, "/init$", ""), "/", ".")] = true
    end
    name = gsub(name, "/", ".")
    local bare = match(name, "^(.*)%.lua$")
    if bare and names[bare] then
        return "; did you mean '" .. bare .. "'? Leave out '.lua'"
    end
    for _, known in ipairs(vm.names(names)) do
        if match(known, "%.([^.]*)$") == name then
            return "; did you mean '" .. known .. "'? Modules are named from the game's folder"
        end
    end
    return (suggest(name, names))
end

---@param cause string
---@param thread thread
---@param frame tdi.Frame? the innermost in a script
---@return string?
function hints.for_cause(cause, thread, frame)
    local module = match(cause, "^module '(.-)' not found")
    if module then
        return (about_module(module))
    end
    local is_about_nil = find(cause, "%f[%w]nil%f[%W]") and not find(cause, "did you mean", 1, true)
    return frame and is_about_nil and about_nil(cause, thread, frame) or nil
end

return hints
