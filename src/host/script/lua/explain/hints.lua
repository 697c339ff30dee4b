-- What to add to a message: the name that was probably meant, or why a part of Lua is missing.
local absent = require "library.absent"
local ffi = require "ffi"
local native = require "native"
local running = require "systems.running"
local vm = require "vm"

local find, gmatch, gsub, match = string.find, string.gmatch, string.gsub, string.match

local KEYWORDS = {}
for word in gmatch([[and break do else elseif end false for function goto if in local nil not or repeat return
    then true until while]], "%a+") do
    KEYWORDS[word] = true
end

local DECLARATIONS = {
    "local%s+([%w_,%s]+)", "function[%w_.:%s]*(%b())", "%f[%w]for%s+([%w_,%s]-)%s*=", "%f[%w]for%s(.-)%sin%s",
}

local hints = {}

---@param wrong string
---@param names table<string, any>
---@return string? hint
local function suggest(wrong, names)
    names[wrong] = nil
    return (match(vm.choices(wrong, vm.names(names)), "^; did you mean '.-'%?"))
end

--- A line as its author wrote it, less strings and comments.
---@param file string
---@param number integer
---@return string
local function code_of(file, number)
    local size = ffi.new("size_t[1]")
    local start = native.tdi_lua_source_line(vm.handle, file, number, size)
    local line = start ~= nil and ffi.string(start, math.min(tonumber(size[0]) or 0, 1000)) or ""
    return (gsub(gsub(gsub(line, "\\.", ""), "([\"']).-%1", '""'), "%-%-.*", ""))
end

---@class tdi.Scope
---@field variables table<string, any[]> each value in a list of one, so that nil counts
---@field nameless any[] the frame's other values, which include the locals of a lost frame
---@field declared table<string, true>

---@param thread thread
---@param frame tdi.Frame
---@return table<string, any[]> variables, any[] nameless
local function variables_of(thread, frame)
    local variables, nameless = {}, {}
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
            elseif name and (type(value) == "table" or type(value) == "string") then
                nameless[#nameless + 1] = value
            end
        end
    end
    return variables, nameless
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

--- The locals and parameters that are declared up to the frame's line. The frame does not know them all: its
--- own if it is lost, and never one whose every use is misspelt.
---@param frame tdi.Frame
---@return table<string, true>
local function declared_above(frame)
    local names = {}
    for line = math.max(1, frame.line - 2000), frame.line do
        local code = code_of(frame.file, line)
        for _, pattern in ipairs(DECLARATIONS) do
            for list in gmatch(code, pattern) do
                for name in gmatch(list, "[%a_][%w_]*") do
                    names[name] = not KEYWORDS[name] or nil
                end
            end
        end
    end
    return names
end

--- Follows the fields of a chain such as `a.b:c`, from the value of `a`, to the first nil.
---@param chain string
---@param value any
---@return string? name, string? hint
local function missing_field(chain, value)
    local path = match(chain, "^[%w_]+")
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

---@param chain string
---@param scope tdi.Scope
---@param is_global boolean whether the message says that the chain begins with a global
---@return string? name, string? hint
local function first_missing(chain, scope, is_global)
    local root = match(chain, "^[%w_]+")
    local variable = scope.variables[root]
    if absent[root] and (not variable or variable[1] == nil) then
        return root, "; '" .. root .. "' is not available: " .. absent[root]
    elseif variable then
        return missing_field(chain, variable[1])
    elseif is_global or not scope.declared[root] and root ~= "self" then
        local names = {}
        for _, source in ipairs { scope.variables, scope.declared } do
            for name in next, source do
                names[name] = true
            end
        end
        return root, suggest(root, names)
    end
    for _, value in ipairs(scope.nameless) do
        local name, hint = missing_field(chain, value)
        if hint then
            return name, hint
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
    local global = match(cause, "global '([%w_]+)'")
    local variables, nameless = variables_of(thread, frame)
    local scope = { variables = variables, nameless = nameless, declared = declared_above(frame) }
    local code = gsub(code_of(frame.file, frame.line), "%.%.+", " ")
    for before, chain, after in gmatch(code, "()%f[%w_]([%a_][%w_.:]*)()") do
        local follows_value = find(string.sub(code, before - 1, before - 1), "[.:]")
        if find(code, "^%s*=[^=]", after) then
            chain = match(chain, "^(.*)%.") -- what is assigned to need not have a value
        end
        if chain and not KEYWORDS[chain] and not follows_value then
            local name, hint = first_missing(chain, scope, match(chain, "^[%w_]+") == global)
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

--- Whether the nil in a message is the result of td.get: on that line, or by way of the local that it names.
---@param cause string
---@param frame tdi.Frame
---@return boolean
local function is_from_get(cause, frame)
    if find(cause, "^attempt to index a nil value") then
        return find(code_of(frame.file, frame.line), "td%.get%b()[.[]") ~= nil
    end
    local name = match(cause, "^attempt to index local '([%w_]+)' %(a nil value%)")
    for line = name and frame.line or 0, math.max(1, frame.line - 200), -1 do
        local value = match(code_of(frame.file, line), "%f[%w_.]" .. name .. "%s*=%s*([^=].*)")
        if value then
            return find(value, "^td%.get%(") ~= nil
        end
    end
    return false
end

--- For a nil that is no misspelling.
---@param cause string
---@param frame tdi.Frame
---@return string?
local function about_engine_nil(cause, frame)
    if is_from_get(cause, frame) then
        return "; td.get gives nil for an entity that is nil, is dead or lacks the component"
            .. (running.system.alone and "" or ". In a system that does not run alone, that includes what it "
                .. "has just spawned or added: give the values to td.spawn or td.add")
    elseif find(cause, "'dt' (a nil value)", 1, true) then
        return "; the time step is td.dt, and is not passed to a system"
    end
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

--- For a lost frame that has run out of memory: its first loop, with those that need not end before the rest.
---@param frame tdi.Frame
---@return integer? line
function hints.likely_loop(frame)
    local lines = {}
    for line in next, debug.getinfo(frame.func, "L").activelines do
        lines[#lines + 1] = line
    end
    table.sort(lines)
    for _, keyword in ipairs { "while", "until", "for" } do
        for i = 1, math.min(#lines, 2000) do
            if find(code_of(frame.file, lines[i]), "%f[%w_]" .. keyword .. "%f[^%w_]") then
                return lines[i]
            end
        end
    end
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
    local undeclared = match(cause, "it reads (%S+), which it has not declared; add it to `reads`$")
    if undeclared and frame and find(code_of(frame.file, frame.line), "td%.get") then
        return ". To change it instead, put td.write(" .. undeclared .. ") in `each` if it is this entity's; "
            .. "for another's, send a message or make the system `alone`"
    end
    local is_about_nil = find(cause, "%f[%w]nil%f[%W]") and not find(cause, "did you mean", 1, true)
    return frame and is_about_nil and (about_engine_nil(cause, frame) or about_nil(cause, thread, frame))
        or nil
end

return hints
