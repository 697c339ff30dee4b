-- Runs the console's Lua. script/console/console.c calls these.
local ffi = require "ffi"
local globals = require "console.globals"
local guards = require "guards"
local native = require "native"
local show = require "console.show"
local vm = require "vm"

local find, gsub = string.find, string.gsub

local CHUNK_NAME = "<console>.lua"

local runner = {}

---@type function
local loaded

---@param text string
local function answer(text)
    native.tdi_lua_console_answer(vm.handle, text)
end

---@param pointer lightuserdata
---@return string
local function text_at(pointer)
    return ffi.string(ffi.cast("const char *", pointer))
end

---@param code string
---@return function
local function compile(code)
    local rewritten = native.tdi_lua_console_rewrite(vm.handle, code, #code)
    if rewritten == nil then
        error(ffi.string(native.td_error()), 0)
    end
    local chunk, message = guards.load(CHUNK_NAME, ffi.string(rewritten), globals.variables)
    return chunk or error(message, 0)
end

--- Answers if the code needs more lines. A local that begins it becomes a variable, so that it lasts.
---@param pointer lightuserdata
function runner.load(pointer)
    local code = gsub(gsub(text_at(pointer), "^local%s+(function%s)", "%1"), "^local +([%w_][%w_, ]*=)", "%1")
    local as_expression, expression_error = load("return " .. code, "@" .. CHUNK_NAME, "t")
    local as_statements, statement_error = load(code, "@" .. CHUNK_NAME, "t")
    if as_expression or as_statements then
        loaded = compile(as_expression and "return " .. code or code)
    elseif find(expression_error or "", "near '<eof>'$") or find(statement_error or "", "near '<eof>'$") then
        answer("more")
    else
        local is_statement = find(code, "^%a+") and not load("return " .. string.match(code, "^[%w_]+"))
            or find(expression_error or "", "'<eof>' expected", 1, true)
        error(is_statement and statement_error or expression_error, 0)
    end
end

---@param ... any
local function answer_with(...)
    local shown = { ... }
    for i = 1, select("#", ...) do
        shown[i] = show.value(shown[i])
    end
    answer(table.concat(shown, ", "))
end

function runner.run()
    answer_with(loaded())
end

--- Answers with a line for each variable: its name, and an expression for it where there is one.
function runner.keep()
    for _, name in ipairs(vm.names(globals.variables)) do
        if find(name, "^[%w_]+$") then
            answer(name .. " " .. (show.source(globals.variables[name]) or "") .. "\n")
        end
    end
end

--- Takes what `keep` answered in an earlier VM, and answers with what is lost.
---@param pointer lightuserdata
function runner.take_over(pointer)
    local lost = {}
    for name, source in string.gmatch(text_at(pointer), "(%S+) ([^\n]*)\n") do
        if source == "" then
            lost[#lost + 1] = name
        else
            globals.variables[name] = compile("return " .. source)()
        end
    end
    if lost[1] then
        answer("the game was loaded again, and only plain data lasts; these are nil now: "
            .. table.concat(lost, ", "))
    end
end

---@param pointer lightuserdata the code before the word
function runner.complete(pointer)
    local path = string.match(string.sub(text_at(pointer), -200), "[%w_.:]*$")
    for _, name in ipairs(globals.names_after((gsub(path, "^.*%.%.", "")))) do
        if find(name, "^[%a_][%w_]*$") then
            native.tdi_lua_console_offer(vm.handle, name)
        end
    end
end

return runner
