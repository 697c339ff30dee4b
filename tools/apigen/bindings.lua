-- Writes a native and a Lua function for each C function that is bound mechanically.
--
-- A native takes structs by address and leaves its result in memory, so that the JIT compiles the call. It
-- returns false if the C function left a message, which Lua then raises.
local conversions = require "apigen.conversions"
local text = require "apigen.text"

local bindings = {}

---@class apigen.Binding
---@field item apigen.Item
---@field doc string
---@field native string
---@field inputs { name: string, type: string, input: apigen.Input }[]
---@field world? string the type of its first parameter, if that is the world
---@field result? string the C type of what scripts get
---@field form "nothing"|"value"|"pointer"|"out" how C gives it; the last two may give nil

---@param api apigen.Api
---@param item apigen.Item
---@param docs table<string, string> in place of the headers' comments
---@return apigen.Binding
function bindings.plan(api, item, docs)
    local native = item.name:gsub("^td_", "flat_")
    local binding = { item = item, native = native, inputs = {}, form = "value", result = item.type }
    -- The comment on td_noise1() serves td_noise2() too.
    local stem = item.name:gsub("%d$", "")
    local eldest = item.doc == "" and (api.items[stem] or api.items[stem .. "1"]) or item
    binding.doc = docs[item.name] or docs[eldest.name] or conversions.doc(api, eldest.doc)
    for i, parameter in ipairs(item.variables) do
        local input, pointed = conversions.input(api, parameter), parameter.type:match("^(td_%w+) %*$")
        if i == 1 and parameter.type:find("td_World %*$") then
            binding.world = parameter.type
        elseif input then
            table.insert(binding.inputs, { name = parameter.name, type = parameter.type, input = input })
        elseif i == #item.variables and item.type == "bool" and conversions.VALUES[pointed] then
            binding.form, binding.result = "out", pointed
        else
            text.fail("%s: cannot bind '%s' of %s; bind it by hand", item.place, parameter.source, item.name)
        end
    end
    if item.type == "void" or (item.type == "bool" and binding.world == "td_World *") then
        binding.form, binding.result = "nothing", nil
    elseif item.type:find("^const td_%w+ %*$") then
        binding.form, binding.result = "pointer", item.type:match("td_%w+")
    end
    if binding.result and not conversions.output(api, binding.result, "") then
        text.fail("%s: cannot bind the result '%s' of %s; bind it by hand", item.place, item.type, item.name)
    end
    return binding
end

---@param c_type string
---@param name string
---@return string
local function declare(c_type, name)
    return c_type .. (c_type:find("%*$") and "" or " ") .. name
end

---The type that a native leaves its result in.
---@param binding apigen.Binding
---@return string?
local function result_type(binding)
    if binding.form == "pointer" then return binding.item.type end
    return binding.result
end

---@param out apigen.Output
---@param binding apigen.Binding
---@return string entry for the list of natives
local function write_native(out, binding)
    local types, parameters, passed = { "bool", binding.native }, {}, {}

    ---@param c_type string
    ---@param name string
    local function take(c_type, name)
        types[#types + 1], parameters[#parameters + 1] = c_type, declare(c_type, name)
    end

    if binding.world then
        take(binding.world, "world")
        passed[1] = "world"
    end
    for _, parameter in ipairs(binding.inputs) do
        take(parameter.input.flat, parameter.name)
        passed[#passed + 1] = parameter.input.pass:format(parameter.name)
    end
    local result = result_type(binding)
    if result then take(declare(result, "*"), "result") end
    if #parameters == 0 then types[3], parameters[1] = "void", "void" end

    out:gap()
    out:line(text.list("static bool " .. binding.native .. "(", parameters, ") {"))
    if binding.form == "out" then
        passed[#passed + 1] = "result"
        out:line(text.list("    return " .. binding.item.name .. "(", passed, ");"))
    else
        out:line("    td_error_clear();")
        out:line(text.list((result and "    *result = " or "    ") .. binding.item.name .. "(", passed, ");"))
        out:line("    return !*td_error();")
    end
    out:line("}")
    return text.list("    TDI_NATIVE(", types, "),")
end

---@param list apigen.Binding[]
---@param direct apigen.Item[] functions of numbers, which are natives as they are
---@return string
function bindings.natives(list, direct)
    local out, entries = text.output("// %s"), {}
    out:line('// clang-format off\n#include "host/script/vm/natives.h"\n#include "tandem/tandem.h"')
    for _, item in ipairs(direct) do
        local types = { item.type, item.name }
        for _, parameter in ipairs(item.variables) do
            types[#types + 1] = parameter.type
        end
        entries[#entries + 1] = text.list("    TDI_NATIVE(", types, "),")
    end
    for _, binding in ipairs(list) do
        entries[#entries + 1] = write_native(out, binding)
    end
    out:line("\nTDI_NATIVES(generated) = {\n%s\n    {0},\n};", table.concat(entries, "\n"))
    return out:text()
end

---The class and the name of the method that a function is in Lua, as td_quat_slerp() is q:slerp().
---@param item apigen.Item
---@return string? class, string? method
function bindings.method(item)
    local c_type = item.variables[1] and item.variables[1].type:gsub(" %*$", "")
    local prefix = conversions.VALUES[c_type]
    local method = prefix and item.name:match("^td_" .. prefix .. "_(.+)$")
    return method and c_type:sub(4), method
end

---@class apigen.Module
---@field out apigen.Output
---@field locals table<string, string> the declarations that its functions need, by what to sort them by

---Declares memory that a native reads or fills.
---@param module apigen.Module
---@param c_type string
---@param role string
---@return string name
local function scratch(module, c_type, role)
    local name = c_type:gsub("^const ", ""):gsub("^td_", ""):gsub(" %*$", "_pointer"):lower() .. "_" .. role
    module.locals[name] = ("local %s = c.new(%q)"):format(name, c_type)
    return name
end

---@param api apigen.Api
---@param module apigen.Module
---@param binding apigen.Binding
---@param name string such as "td.noise1" or "Quat:slerp"
---@param first? string what is passed in place of the first input
local function write_function(api, module, binding, name, first)
    local out, names, passed = module.out, {}, { binding.world and "state.world" }
    local is_method, counts = name:find(":") ~= nil, {}
    out:gap()
    if binding.doc ~= "" then out:line(text.wrap(binding.doc, "---")) end
    for i, parameter in ipairs(binding.inputs) do
        local input, lua_name = parameter.input, is_method and i == 1 and "self" or parameter.name
        local checked = ("%s, %q, %q"):format(lua_name, name:lower(), lua_name)
        if input.scratch then
            counts[input.scratch] = (counts[input.scratch] or 0) + 1
            checked = scratch(module, input.scratch, tostring(counts[input.scratch])) .. ", " .. checked
        end
        passed[#passed + 1] = i == 1 and first or input.check:format(checked)
        if i > 1 or not (first or is_method) then
            names[#names + 1] = lua_name
            local lua_type = conversions.lua_type(api, (parameter.type:gsub(" %*$", "")))
            out:line("---@param %s %s%s", lua_name, lua_type, lua_type == "td.Entity" and "?" or "")
        end
    end
    local result = binding.result and scratch(module, result_type(binding) or "", "out")
    passed[#passed + 1] = result
    if result then
        local may_be_nil = binding.form ~= "value" or binding.result == "td_Entity"
        out:line("---@return %s%s", conversions.lua_type(api, binding.result), may_be_nil and "?" or "")
    end
    out:line("function %s(%s)", name, table.concat(names, ", "))
    out:line(text.list("    local ok = native." .. binding.native .. "(", passed, ")"))
    if binding.world == "td_World *" then out:line("    state.epoch = state.epoch + 1") end
    out:line(binding.form == "out" and "    if not ok then return nil end"
        or "    if not ok then vm.raise() end")
    if binding.world then out:line("    vm.check()") end
    if binding.form == "pointer" then out:line("    if %s[0] == nil then return nil end", result) end
    if result then
        local value = conversions.output(api, binding.result, result .. "[0]") or ""
        if value:find("^tonumber") then value = value .. " --[[@as integer]]" end
        out:line(value:find("^[%w_.]+%(") and "    return (%s)" or "    return %s", value)
    end
    out:line("end")
end

local MODULES = { "arguments", "c", "marshal", "native", "random", "td", "vm" }
local SOURCES = { c = 'require "generated.c"', td = 'require("lazy").td' }

---@param api apigen.Api
---@param list apigen.Binding[]
---@return string module which adds them to `td` and to the tables of methods
function bindings.module(api, list)
    local module = { out = text.output("%s"), locals = {} }
    for _, binding in ipairs(list) do
        local class, method = bindings.method(binding.item)
        if class then
            module.locals["~" .. class] = ("\n---@class td.%s\nlocal %s = marshal.methods.%s"):format(class,
                class, class:lower())
            write_function(api, module, binding, class .. ":" .. method)
        end
        if not class or class == "Random" then
            write_function(api, module, binding, (binding.item.name:gsub("^td_", "td.")), class
                and "random.stream()")
        end
    end
    local body = table.concat(module.out.lines, "\n", 2)
    for name, item in pairs(api.items) do
        if item.kind == "enum" then
            local numbers, names = conversions.enum_tables(item)
            module.locals[name] = body:find(", " .. name .. ")", 1, true) and numbers or nil
            module.locals[name .. "_names"] = body:find(name .. "_names[", 1, true) and names or nil
        end
    end
    module.locals.state = body:find("state.", 1, true) and "local state = vm.state" or nil
    local locals = {}
    for i, name in ipairs(text.sorted_keys(module.locals)) do
        locals[i] = module.locals[name]
    end
    body = "\n" .. table.concat(locals, "\n") .. "\n" .. body

    local out, code = text.output("-- %s"), body:gsub("%-%-[^\n]*", ""):gsub('"[^"]*"', "")
    for _, name in ipairs(MODULES) do
        if code:find("[^%w_.]" .. name .. "%.") then
            out:line("local %s = %s", name, SOURCES[name] or ("require %q"):format(name))
        end
    end
    out:line(body)
    return out:text()
end

return bindings
