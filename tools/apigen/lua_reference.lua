-- Writes the reference of the Lua API.
local scripts = require "apigen.scripts"
local text = require "apigen.text"

local INTRODUCTION = [[
# Lua reference

Everything is in the global table `td`. Names are those of the [C reference](c.md), without `td_` and without
the world. Indices and player slots start at 1, the null entity is `nil`, and enums are strings. A `?` marks
what may be left out or be `nil`. A wrong argument raises an error.

The sections on the view, drawing and devices work in `view.lua` and inside `td.draw`, and that on tests
under `tandem test`.
]]

---Such as "maths" or "view/shapes".
---@param entry apigen.Entry
---@return string
local function file_of(entry)
    local role, file = entry.path:match("/lua/(%l+)/api/"), entry.path:gsub("%.lua$", ""):match("[^/]*$")
    return role and role .. "/" .. file or file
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

---@param entry apigen.Entry
---@return string head, string body
local function describe(entry)
    local head, notes
    if entry.kind == "function" then
        head, notes = describe_function(entry)
    elseif entry.kind == "value" then
        local lua_type = short(scripts.split_type(scripts.tags(entry, "type")[1]))
        head, notes = ("`%s%s`"):format(entry.name, lua_type:match("^fun(%(.*)") or (": " .. lua_type)), {}
    else
        head, notes = describe_type(entry)
    end
    local lines, in_code = { #entry.prose > 0 and "\\" or "" }, false
    for _, line in ipairs(entry.prose) do
        if line:find("^```") then in_code = not in_code end
        local is_code = in_code or line:find("^    ")
        lines[#lines + 1] = line == "" and "" or "  " .. (is_code and line or escaped(line))
    end
    for _, note in ipairs(notes) do
        lines[#lines + 1] = "  - " .. note
    end
    return head, table.concat(lines, "\n")
end

---Neighbours that are described in the same words share them.
---@param out apigen.Output
---@param entries apigen.Entry[]
local function write_entries(out, entries)
    local heads = {}
    for i, entry in ipairs(entries) do
        local head, body = describe(entry)
        if body ~= "" or entry.kind ~= "class" then heads[#heads + 1] = head end
        if #heads > 0 and (body == "" or not entries[i + 1]
            or select(2, describe(entries[i + 1])) ~= body) then
            out:line("- %s%s", table.concat(heads, ", "), body)
            heads = {}
        end
    end
end

---@param entries apigen.Entry[]
---@param listed [string, string][] the title of each section, and its files
---@return string
return function(entries, listed)
    local by_file, sections, links = {}, {}, {}
    for _, entry in ipairs(entries) do
        by_file[file_of(entry)] = by_file[file_of(entry)] or {}
        table.insert(by_file[file_of(entry)], entry)
    end

    ---@param title string
    ---@param files string
    local function add_section(title, files)
        local section = {}
        for file in files:gmatch("%S+") do
            for _, entry in ipairs(by_file[file] or {}) do
                section[#section + 1] = entry
            end
            by_file[file] = nil
        end
        if #section == 0 then return end
        sections[#sections + 1] = { title = title, entries = section }
        links[#links + 1] = ("[%s](#%s)"):format(title, (title:lower():gsub("[^%w_ -]", ""):gsub(" ", "-")))
    end

    for _, section in ipairs(listed) do
        add_section(section[1], section[2])
    end
    for _, file in ipairs(text.sorted_keys(by_file)) do
        add_section((file:gsub("^%l", string.upper)), file)
    end
    local out = text.output("<!-- %s -->")
    out:line(INTRODUCTION)
    out:line((text.list("", links, ""):gsub("\n +", "\n")))
    for _, section in ipairs(sections) do
        out:line("\n## %s\n", section.title)
        write_entries(out, section.entries)
    end
    return out:text()
end
