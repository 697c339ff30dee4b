-- How values of each C type cross between Lua and C.
local headers = require "apigen.headers"
local text = require "apigen.text"

local conversions = {}

---The structs that are values in Lua, with the names that lua/marshal.lua and scripts know them by.
conversions.VALUES = {
    td_Vec2 = "vec2", td_Vec3 = "vec3", td_Vec4 = "vec4", td_Quat = "quat", td_Colour = "colour",
    td_Affine = "affine", td_Mat3 = "mat3", td_Mat4 = "mat4", td_Random = "random",
}

local RANGES = {
    int = "-2147483648, 2147483647", int32_t = "-2147483648, 2147483647", uint32_t = "0, 4294967295",
    int16_t = "-32768, 32767", uint8_t = "0, 255", uint64_t = "0, 9007199254740991",
    size_t = "0, 9007199254740991",
}

local PLAIN = {
    float = { lua = "number", check = "float" },
    double = { lua = "number", check = "number" },
    bool = { lua = "boolean", check = "boolean" },
    td_Entity = { lua = "td.Entity", check = "entity" },
    ["const char *"] = { lua = "string", check = "text" },
}

---What annotations call a C type, or nil if Lua has no such thing.
---@param api apigen.Api
---@param c_type string
---@return string?
function conversions.lua_type(api, c_type)
    if PLAIN[c_type] then return PLAIN[c_type].lua end
    if RANGES[c_type] then return "integer" end
    if c_type == "td_StringId" or c_type == "td_Text" then return "string" end
    if c_type == "td_List" then return "any[]" end
    if c_type == "td_Grid" then return "any[][]" end
    if c_type == "td_Map" then return "table" end
    local item = api.items[c_type]
    return item and item.kind ~= "callback" and (c_type:gsub("^td_", "td.")) or nil
end

---@class apigen.Input
---@field flat string the type that the native takes
---@field pass string what it passes on, with %s for its parameter
---@field check string the Lua that makes the native's argument, with %s for "value, where, name"
---@field scratch? string the C type of the memory that the check fills, which it takes first

---@param api apigen.Api
---@param parameter apigen.Variable
---@return apigen.Input? input nil if it cannot be bound
function conversions.input(api, parameter)
    local c_type, item = parameter.type, api.items[parameter.type]
    if c_type == "int" and parameter.name == "player" then
        local check = "arguments.integer(%s, 1, " .. api.numbers.TD_MAX_PLAYERS .. ")"
        return { flat = "int", pass = "%s - 1", check = check }
    elseif PLAIN[c_type] then
        return { flat = c_type, pass = "%s", check = "arguments." .. PLAIN[c_type].check .. "(%s)" }
    elseif RANGES[c_type] then
        return { flat = c_type, pass = "%s", check = "arguments.integer(%s, " .. RANGES[c_type] .. ")" }
    elseif c_type == "td_StringId" then
        return { flat = "const char *", pass = "td_id(%s)", check = "arguments.text(%s)" }
    elseif c_type == "td_Random *" then
        return { flat = c_type, pass = "%s", check = "marshal.stream(%s)" }
    elseif conversions.VALUES[c_type] then
        local check = "marshal.put_" .. conversions.VALUES[c_type] .. "(%s)"
        return { flat = "const " .. c_type .. " *", pass = "*%s", check = check, scratch = c_type }
    elseif item and item.kind == "enum" then
        return { flat = c_type, pass = "%s", check = "arguments.choice(%s, " .. c_type .. ")" }
    end
end

---The Lua that makes a script's value from a C one.
---@param api apigen.Api
---@param c_type string
---@param from string the C value, as the FFI reads it
---@return string? code nil if it cannot be bound
function conversions.output(api, c_type, from)
    local item = api.items[c_type]
    if c_type == "td_Entity" then return ("marshal.get_entity(%s)"):format(from) end
    if c_type == "const char *" then return ("marshal.get_text(%s)"):format(from) end
    if c_type == "uint64_t" or c_type == "size_t" then return ("tonumber(%s)"):format(from) end
    if PLAIN[c_type] or RANGES[c_type] then return from end
    if conversions.VALUES[c_type] then
        return ("marshal.get_%s(%s)"):format(conversions.VALUES[c_type], from)
    end
    if item and item.kind == "enum" then return ("%s_names[%s]"):format(c_type, from) end
    if not (item and item.kind == "struct") then return nil end
    local fields = {}
    for i, member in ipairs(item.variables) do
        local value = not member.length and conversions.output(api, member.type, from .. "." .. member.name)
        if not value then return nil end
        fields[i] = ("        %s = %s,\n"):format(member.name, value)
    end
    return "{\n" .. table.concat(fields) .. "    }"
end

---The tables that `input` and `output` expect for an enum.
---@param enum apigen.Item
---@return string numbers, string names
function conversions.enum_tables(enum)
    local numbers, names = {}, {}
    for i, name in ipairs(headers.enum_strings(enum)) do
        numbers[i] = ("[%q] = %d"):format(name, enum.constants[i].value)
        names[i] = ("[%d] = %q"):format(enum.constants[i].value, name)
    end
    return text.list("local " .. enum.name .. " = { ", numbers, " }"),
        text.list("local " .. enum.name .. "_names = { ", names, " }")
end

---C's documentation, in Lua's words.
---@param api apigen.Api
---@param doc string
---@return string
function conversions.doc(api, doc)
    local strings = {}
    for _, item in pairs(api.items) do
        for i, name in ipairs(item.kind == "enum" and headers.enum_strings(item) or {}) do
            strings[item.constants[i].name] = '"' .. name .. '"'
        end
    end
    doc = text.squeeze(doc):gsub("%f[%w]td_([%w_]+)%(%)", "td_%1")
    return (doc:gsub("%f[%w]td_([%w_]+)", "`td.%1`"):gsub("%f[%w]null%f[%W]", "nil"):gsub("%f[%w]Null ",
        "Nil ")
        :gsub("TD_([%u%d_]+)", function(name)
            local macro = api.items["TD_" .. name]
            return strings["TD_" .. name] or macro and macro.value and ("%.14g"):format(macro.value)
                or "`td." .. conversions.type_name(name) .. "`"
        end))
end

---@param constant string such as "REPORT_HITS"
---@return string name such as "ReportHits"
function conversions.type_name(constant)
    return (constant:lower():gsub("^%l", string.upper):gsub("_(%l)", string.upper))
end

return conversions
