-- Writes the reference of the Lua API.
local scripts = require "apigen.scripts"
local text = require "apigen.text"

local INTRODUCTION = [[
# Lua reference

Everything is in the global table `td`. Names are those of the [C reference](c.md), without `td_` and without
the world. Indices and player slots start at 1, the null entity is `nil`, and enums are strings. A `?` marks
what may be left out or be `nil`. A wrong argument raises an error.
]]

local PLACES = { view = "In the view: ", test = "In tests: " }

---@param entry apigen.Entry
---@param titles table<string, string>
---@return string
local function section_of(entry, titles)
    local role, file = entry.path:match("/lua/(%l+)/api/"), entry.path:match("([%w_]+)[.lua]*$")
    local title = titles[role and role .. "/" .. file or file] or file:gsub("_", " ")
    return PLACES[role] and PLACES[role] .. title or (title:gsub("^%l", string.upper))
end

---@param lua_type string
---@return string
local function short(lua_type)
    return (lua_type:gsub("%f[%w]td%.(%u)", "%1"))
end

---@param words string
---@return string
local function escaped(words)
    return ((words .. "``"):gsub("(.-)(`.-`)", function(plain, code)
        return plain:gsub("<", "\\<") .. (code ~= "``" and code or "")
    end))
end

---@param entry apigen.Entry
---@return string head, string[] notes
local function describe_function(entry)
    local parameters, results, notes = {}, {}, {}
    for _, rest in ipairs(scripts.tags(entry, "param")) do
        local name, typed = rest:match("^(%S+) +(.*)")
        local lua_type, words = scripts.split_type(typed)
        parameters[#parameters + 1] = name .. ": " .. short(lua_type)
        if words ~= "" then notes[#notes + 1] = ("`%s`: %s"):format(name:gsub("%?", ""), escaped(words)) end
    end
    for _, rest in ipairs(scripts.tags(entry, "return")) do
        local lua_type, words = scripts.split_type(rest)
        results[#results + 1] = short(lua_type)
        if words:find(" ") then
            notes[#notes + 1] = "Returns " .. escaped(words:gsub("^(%S+) [#-]* *", "`%1`: "))
        end
    end
    local name = entry.name:gsub("^td%.(%u%w*[.:])", "%1")
    for _, overload in ipairs(scripts.tags(entry, "overload")) do
        notes[#notes + 1] = ("Also `%s%s`"):format(name, short(overload:gsub("^fun", "")))
    end
    return ("`%s(%s)%s`"):format(name, table.concat(parameters, ", "),
        #results > 0 and ": " .. table.concat(results, ", ") or ""), notes
end

---@param entry apigen.Entry
---@return string head, string[] notes
local function describe_type(entry)
    local bare, notes = {}, {}
    for _, tag in ipairs(entry.tags) do
        local name, rest = tag:match("^@field +(%S+) +(.*)")
        rest = rest or tag:match("^@alias +%S+ +(.+)") or tag:match("^| *(.*)")
        if rest then
            local lua_type, words = scripts.split_type(rest)
            local code = "`" .. (name and name .. ": " or "") .. short(lua_type) .. "`"
            table.insert(words ~= "" and notes or bare, words ~= "" and code .. " " .. escaped(words) or code)
        end
    end
    if #bare > 0 then table.insert(notes, 1, table.concat(bare, ", ")) end
    return ("**`%s`**"):format(short(entry.name)), notes
end

---@param out apigen.Output
---@param entry apigen.Entry
local function write_entry(out, entry)
    local head, notes
    if entry.kind == "function" then
        head, notes = describe_function(entry)
    elseif entry.kind == "value" then
        local lua_type = short(scripts.split_type(scripts.tags(entry, "type")[1]))
        head, notes = ("`%s%s`"):format(entry.name, lua_type:match("^fun(%(.*)") or ": " .. lua_type), {}
    else
        head, notes = describe_type(entry)
        if #notes + #entry.prose == 0 then return end
    end
    out:line("- %s%s", head, #entry.prose > 0 and "\\" or "")
    local in_code = false
    for _, line in ipairs(entry.prose) do
        if line:find("^```") then in_code = not in_code end
        out:line(line == "" and "" or "  " .. ((in_code or line:find("^    ")) and line or escaped(line)))
    end
    for _, note in ipairs(notes) do
        out:line("  - " .. note)
    end
end

---@param entries apigen.Entry[]
---@param titles table<string, string> of sections, by the name of the file, where that name will not do
---@return string
return function(entries, titles)
    local sections, order, links = {}, {}, {}
    for _, entry in ipairs(entries) do
        local title = section_of(entry, titles)
        sections[title] = sections[title] or {}
        order[(title:find(":") and "2" or "1") .. title] = title
        table.insert(sections[title], entry)
    end
    local out = text.output("<!-- %s -->")
    for i, key in ipairs(text.sorted_keys(order)) do
        links[i] = ("[%s](#%s)"):format(order[key], (order[key]:lower():gsub("[:,]", ""):gsub(" ", "-")))
    end
    out:line(INTRODUCTION)
    out:line(text.list("", links, ""):gsub("\n +", "\n"):sub(1))
    for _, key in ipairs(text.sorted_keys(order)) do
        out:line("\n## %s\n", order[key])
        for _, entry in ipairs(sections[order[key]]) do
            write_entry(out, entry)
        end
    end
    return out:text()
end
