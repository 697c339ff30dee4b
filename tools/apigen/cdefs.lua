-- Writes the public types and constants in the form that lua/cdefs.lua gives to the FFI.
local text = require "apigen.text"

---@param api apigen.Api
---@param item apigen.Item
---@return string? definition
local function define(api, item)
    if item.kind == "alias" then return item.type end
    if item.kind == "enum" then return "uint32_t" end
    if item.kind == "callback" then return "void" end
    if item.kind ~= "struct" then return nil end
    local members = {}
    for i, member in ipairs(item.variables) do
        -- LuaJIT has room for few types, and never calls these.
        local source = member.type == "function" and "void *" .. member.name or member.source
        members[i] = source:gsub("TD_[%w_]+", function(name)
            return api.numbers[name] or text.fail("%s: %s is not a number", item.place, name)
        end) .. ";"
    end
    return "{\n" .. text.fill(members, "        ", "        ") .. "\n    }"
end

---@param api apigen.Api
---@return string
return function(api)
    local out = text.output("-- %s")
    out:line("local types = {")
    for _, name in ipairs(text.sorted_keys(api.items)) do
        local definition = define(api, api.items[name])
        if definition then out:line("    %s = [[%s]],", name, definition) end
    end
    out:line("}\n\nlocal numbers = {")
    local numbers = {}
    for i, name in ipairs(text.sorted_keys(api.numbers)) do
        numbers[i] = ("%s = %.17g,"):format(name, api.numbers[name])
    end
    out:line(text.fill(numbers, "    ", "    "))
    out:line("}\n\nreturn require(\"cdefs\")(types, numbers)")
    return out:text()
end
