-- Reads a public header. It knows only the forms that those headers use, and refuses any other.
local text = require "apigen.text"

---@class apigen.Variable a parameter, or a member of a struct
---@field name string
---@field type string such as "const td_World *"; "struct" if nested, "function" if it points to one
---@field length? string of an array
---@field doc string
---@field source string

---@class apigen.Constant a member of an enum
---@field name string
---@field value number
---@field doc string

---@class apigen.Item
---@field kind "section"|"macro"|"enum"|"struct"|"opaque"|"alias"|"callback"|"function"
---@field name string empty for a section and for an enum without a name
---@field doc string
---@field source string without comments and bodies
---@field place string "file:line"
---@field header string such as "world.h"
---@field type string what a function returns, or what an alias stands for
---@field variables apigen.Variable[] parameters or members
---@field constants apigen.Constant[]
---@field value? number of a macro that is a number

---@class apigen.Header
---@field name string
---@field summary string
---@field items apigen.Item[]

local PLAIN_COMMENT = "^//%f[^/]"

local headers = {}

---@param doc string
---@param line string
---@return string
local function extend(doc, line)
    return doc == "" and line or doc .. "\n" .. line
end

---@param source string
---@return number?
local function number_of(source)
    local base, shift = source:match("^%((%d+) << (%d+)%)$")
    return base and tonumber(base) * 2 ^ tonumber(shift) or tonumber(source)
        or tonumber((source:gsub("f$", "")))
end

---@param source string such as "float x", "td_Term each[TD_MAX_TERMS]" or "void (*run)(void *user)"
---@param place string
---@return apigen.Variable
local function parse_variable(source, place)
    local pointed = source:match("^[%w_ *]+%(%*([%w_]+)%)%b()$")
    if pointed then return { name = pointed, type = "function", doc = "", source = source } end
    local plain, length = source:match("^(.-)%[([%w_]+)%]$")
    local c_type, name = (plain or source):match("^([%a_][%w_ *]-[ *])([%a_][%w_]*)$")
    if not c_type or c_type == "const " then
        text.fail("%s: cannot read '%s' as a type and a name", place, source)
    end
    return { name = name, type = text.squeeze(c_type), length = length, doc = "", source = source }
end

---@param list string with its brackets
---@param place string
---@return apigen.Variable[]
local function parse_parameters(list, place)
    local parameters = {}
    if list == "(void)" then return parameters end
    for source in (list:sub(2, -2) .. ","):gmatch(" ?(.-),") do
        parameters[#parameters + 1] = source == "..."
            and { name = "...", type = "...", doc = "", source = source }
            or parse_variable(source, place)
    end
    return parameters
end

---Calls `take` with the code and the documentation of each member.
---@param lines string[] between the braces
---@param ending string the character that ends a member
---@param place string
---@param take fun(code: string, doc: string)
local function each_member(lines, ending, place, take)
    local code, doc = "", ""
    for _, line in ipairs(lines) do
        local before, comment = line:match("^(.-)///<? ?(.*)$")
        code = text.squeeze(code .. " " .. (before or line:gsub("//.*", "")))
        doc = comment and extend(doc, comment) or doc
        if code:sub(-1) == ending and not code:gsub("%b{}", ""):find("{") then
            take(code:sub(1, -2), doc)
            code, doc = "", ""
        end
    end
    if code ~= "" then text.fail("%s: '%s' must end with '%s'", place, code, ending) end
end

---@param item apigen.Item
---@param lines string[]
local function parse_struct(item, lines)
    each_member(lines, ";", item.place, function(code, doc)
        local nested = code:match("^struct %b{} ([%w_]+)$")
        if nested then
            table.insert(item.variables, { name = nested, type = "struct", doc = doc, source = code })
            return
        end
        local base = not code:find("(", 1, true) and code:match("^([%w_ ]+ )%**[%w_]+,")
        for part in (base and code:sub(#base + 1) .. "," or code):gmatch(base and " ?(.-)," or ".+") do
            local member = parse_variable((base or "") .. part, item.place)
            member.doc = doc
            table.insert(item.variables, member)
        end
    end)
end

---@param item apigen.Item
---@param lines string[]
local function parse_enum(item, lines)
    local value = -1 ---@type number?
    each_member(lines, ",", item.place, function(code, doc)
        local name, given = code:match("^(TD_[%w_]+) = (.+)$")
        name, value = name or code:match("^TD_[%w_]+$"), not given and value + 1 or given and number_of(given)
        if not (name and value) then
            text.fail("%s: cannot read '%s' as a member of an enum", item.place, code)
        end
        table.insert(item.constants, { name = name, value = value, doc = doc })
    end)
end

---@param item apigen.Item
---@param lines string[] of one declaration that has a body in braces
local function parse_block(item, lines)
    local first, body, last = lines[1], { unpack(lines, 2, #lines - 1) }, lines[#lines]
    local keyword, name = first:match("^typedef (%l+) (td_%w+) {$")
    if name and last ~= "} " .. name .. ";" then
        text.fail("%s: %s must end with its name", item.place, name)
    end
    name = name or first:match("^struct (td_%w+) {$") or first == "enum {" and ""
    keyword = keyword or first:match("^%l+")
    if not name or (keyword ~= "struct" and keyword ~= "enum") then
        text.fail("%s: cannot read '%s'", item.place, first)
    end
    item.kind, item.name = keyword, name
    if keyword == "struct" then parse_struct(item, body) else parse_enum(item, body) end
end

---@param item apigen.Item
---@param code string one declaration without a body
local function parse_declaration(item, code)
    code = code:gsub(" TD_PRINTF%(%d+%);$", ";")
    local prefix, rest = code:match("^(TD_[%u_]*API) (.*);$")
    if not prefix then prefix, rest = code:match("^(static inline) (.*) {$") end
    if not prefix then prefix, rest = code:match("^(typedef) (.*);$") end
    local result, name, parameters = (rest or ""):match("^([%w_ *]-[ *])(td_[%w_]+)(%b())$")
    local opaque = prefix == "typedef" and rest:match("^struct (td_%w+) %1$")
    local meaning, alias = (prefix == "typedef" and rest or ""):match("^([%w_]+) (td_%w+)$")
    if name then
        item.kind, item.name = prefix == "typedef" and "callback" or "function", name
        item.type, item.variables = text.squeeze(result), parse_parameters(parameters, item.place)
    elseif opaque then
        item.kind, item.name = "opaque", opaque
    elseif alias then
        item.kind, item.name, item.type = "alias", alias, meaning
    else
        text.fail("%s: cannot read '%s'", item.place, code)
    end
    item.source = prefix == "typedef" and "typedef " .. rest or rest
end

---@param item apigen.Item
---@param code string
---@return boolean public
local function parse_directive(item, code)
    if code == "#pragma once" or code:find("^#include ") then return false end
    local name, rest = code:match("^#define (TDI?_[%w_]+)(.*)$")
    if not name then text.fail("%s: cannot read '%s'", item.place, code) end
    item.kind, item.name, item.value = "macro", name, number_of(text.squeeze(rest))
    item.source = name .. (rest:match("^%b()") or rest)
    return not name:find("^TDI_")
end

---The last line of the declaration that starts at `first`, or nil if it does not end.
---@param lines string[]
---@param first integer
---@return integer?
local function find_end(lines, first)
    local depth = 0
    for i = first, #lines do
        local code = lines[i]:gsub("%s*//.*", "")
        if lines[first]:find("^#if") then
            depth = depth + (code:find("^#if") and 1 or code:find("^#endif") and -1 or 0)
            if depth == 0 then return i end
        elseif lines[first]:find("^#") then
            if not code:find("\\$") then return i end
        else
            depth = depth + select(2, code:gsub("{", "")) - select(2, code:gsub("}", ""))
            if depth == 0 and code:find("[;}]$") then return i end
        end
    end
end

---@param item apigen.Item
---@param lines string[] of one declaration
---@return boolean public
local function parse_item(item, lines)
    local all = table.concat(lines, "\n")
    if all:find("^#if") then
        -- These choose attributes by compiler. A declaration in one would be missed.
        for _, line in ipairs(lines) do
            if not line:find("^#") then
                text.fail("%s: #if may hold only directives, not '%s'", item.place, line)
            end
        end
        return false
    elseif lines[1]:find("^[%w_ ]+{$") then
        parse_block(item, lines)
        return true
    end
    local code = text.squeeze(all:gsub("//[^\n]*", ""):gsub("\\\n", " "))
    local head = code:match("^static inline .-%) {")
    item.doc = not head and all:match("///< (.*)$") or item.doc
    if code:find("^#") then return parse_directive(item, code) end
    if head and head:find("tdi_[%w_]+%(") then return false end
    parse_declaration(item, head or code)
    return true
end

---@param path string
---@param source string
---@return apigen.Header
function headers.parse(path, source)
    local header = { name = path:match("[^/]*$"), summary = "", items = {} }
    local lines, at = text.lines(source), 1

    ---@param pattern string
    ---@return string
    local function read_comment(pattern)
        local comment = ""
        while lines[at] and lines[at]:find(pattern) do
            comment, at = extend(comment, lines[at]:match("^/* ?(.*)")), at + 1
        end
        return comment
    end

    header.summary = read_comment(PLAIN_COMMENT)
    while at <= #lines do
        local item = { kind = "section", name = "", source = "", type = "", variables = {}, constants = {} }
        item.header, item.doc = header.name, read_comment(PLAIN_COMMENT)
        if item.doc ~= "" then
            item.place = path .. ":" .. at - 1
            table.insert(header.items, item)
        elseif lines[at] == "" then
            at = at + 1
        else
            item.doc = read_comment("^///")
            item.place = path .. ":" .. at
            if (lines[at] or "") == "" then text.fail("%s: a /// comment needs a declaration", item.place) end
            local last = find_end(lines, at) or text.fail("%s: '%s' does not end", item.place, lines[at])
            if parse_item(item, { unpack(lines, at, last) }) then table.insert(header.items, item) end
            at = last + 1
        end
    end
    return header
end

---@class apigen.Api all the public headers
---@field headers apigen.Header[]
---@field items table<string, apigen.Item> by name
---@field numbers table<string, number> macros and members of enums

---@param list apigen.Header[]
---@return apigen.Api
function headers.index(list)
    local api = { headers = list, items = {}, numbers = {} }
    for _, header in ipairs(list) do
        for _, item in ipairs(header.items) do
            if item.name ~= "" and not (item.kind == "opaque" and api.items[item.name]) then
                api.items[item.name] = item
            end
            api.numbers[item.name] = item.value
            for _, constant in ipairs(item.constants) do
                api.numbers[constant.name] = constant.value
            end
        end
    end
    return api
end

---How Lua spells the members of an enum: without the words that they all start with, in lower case.
---@param enum apigen.Item
---@return string[]
function headers.enum_strings(enum)
    local prefix = enum.constants[1].name:match("^.*_")
    for _, constant in ipairs(enum.constants) do
        while constant.name:sub(1, #prefix) ~= prefix do
            prefix = prefix:match("^(.*_).")
        end
    end
    local strings = {}
    for i, constant in ipairs(enum.constants) do
        strings[i] = constant.name:sub(#prefix + 1):lower()
    end
    return strings
end

return headers
