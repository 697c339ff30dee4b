-- Writes annotations for lua-language-server: all that games see, and the C types that the engine's Lua
-- names.
local conversions = require "apigen.conversions"
local headers = require "apigen.headers"
local scripts = require "apigen.scripts"
local text = require "apigen.text"

local annotations = {}

---@param place string
---@param kind "class"|"alias"|"value"
---@param name string
---@param doc string
---@param tags string[]
---@return apigen.Entry
local function entry_for(place, kind, name, doc, tags)
    local prose = doc ~= "" and text.lines(text.wrap(doc, "   ")) or {}
    for i, line in ipairs(prose) do
        prose[i] = line:sub(4)
    end
    return { kind = kind, name = name, parameters = "", prose = prose, tags = tags, path = "headers",
        place = place }
end

---@param name string
---@param strings string[]
---@return string[] tags
local function choices(name, strings)
    local tags = { "@alias " .. name }
    for i, choice in ipairs(strings) do
        tags[i + 1] = '| "' .. choice .. '"'
    end
    return tags
end

---@param api apigen.Api
---@param item apigen.Item
---@return apigen.Entry
local function describe_type(api, item)
    local name, doc = item.name:gsub("^td_", "td."), conversions.doc(api, item.doc)
    if item.kind == "enum" then
        local tags = choices(name, headers.enum_strings(item))
        for i, constant in ipairs(item.constants) do
            if constant.doc ~= "" then
                tags[i + 1] = tags[i + 1] .. " # " .. conversions.doc(api, constant.doc)
            end
        end
        return entry_for(item.place, "alias", name, doc, tags)
    elseif item.kind == "alias" then
        return entry_for(item.place, "alias", name, doc:gsub(" ?Zero is nil%.", ""),
            { "@alias " .. name .. " integer" })
    end
    local tags = { "@class " .. name }
    for _, member in ipairs(item.variables) do
        local lua_type = conversions.lua_type(api, member.type)
        -- It reads as a colour, but takes names and tables too.
        if lua_type == "td.Colour" then lua_type = "td.Colour|any" end
        if not lua_type then
            text.fail("%s: Lua has no type for '%s' of %s", item.place, member.source, item.name)
        end
        tags[#tags + 1] = text.squeeze(("@field %s %s%s %s"):format(member.name, lua_type,
            member.length and "[]" or "", member.doc ~= "" and "# " .. conversions.doc(api, member.doc)
                or ""))
    end
    return entry_for(item.place, "class", name, doc, tags)
end

---The members of `td` that stand for built-in components, messages and commands. Each has the type of its
---values, so that generic functions such as td.get() know their fields.
---@param api apigen.Api
---@return apigen.Entry[]
function annotations.built_in_types(api)
    local entries = {}
    for _, header in ipairs(api.headers) do
        for _, item in ipairs(header.items) do
            for _, constant in ipairs(item.name == "" and item.constants or {}) do
                local role, struct = constant.doc:match("^(.*): td_(%w+)")
                if constant.doc ~= "" and role ~= "enum" then
                    local name = "td." .. conversions.type_name(constant.name:sub(4))
                    local doc = conversions.doc(api, "A built-in " .. constant.doc:gsub(": td_%w+", "")
                        .. ".")
                    local tag = "@type " .. (struct and "td." .. struct or "table")
                    table.insert(entries, entry_for(item.place, "value", name, doc, { tag }))
                end
            end
        end
    end
    return entries
end

---The types that entries name and none defines, made from the C types of those names.
---@param api apigen.Api
---@param entries apigen.Entry[]
---@param mentions table<string, string> more names to look for, with the place of each
---@param strings table<string, string[]> aliases for sets of strings
---@return apigen.Entry[]
function annotations.missing_types(api, entries, mentions, strings)
    local known, made = {}, {}
    for _, entry in ipairs(entries) do
        known[entry.name] = known[entry.name] or entry.kind == "class" or entry.kind == "alias"
    end

    ---@param name string
    ---@param place string
    local function need(name, place)
        if known[name] then return end
        local item = api.items[name:gsub("^td%.", "td_")]
        if not (item or strings[name]) then
            text.fail("%s: there is no type %s, in Lua or in C", place, name)
        end
        known[name] = true
        made[name] = item and describe_type(api, item)
            or entry_for(place, "alias", name, "", choices(name, strings[name]))
        for other, at in pairs(annotations.mentions(made[name].tags, made[name].place)) do
            need(other, at)
        end
    end

    for _, entry in ipairs(entries) do
        for name, place in pairs(annotations.mentions(entry.tags, entry.place)) do
            mentions[name] = mentions[name] or place
        end
    end
    for _, name in ipairs(text.sorted_keys(mentions)) do
        need(name, mentions[name])
    end
    local list = {}
    for i, name in ipairs(text.sorted_keys(made)) do
        list[i] = made[name]
    end
    return list
end

---The `td.` types that tags name.
---@param tags string[]
---@param place string
---@return table<string, string> places by name
function annotations.mentions(tags, place)
    local names = {}
    for _, tag in ipairs(tags) do
        local rest = tag:match("^@param +%S+ +(.*)") or tag:match("^@field +%S+ +(.*)")
            or tag:match("^@alias +%S+ +(.*)") or tag:match("^@%l+ +(.*)") or tag:match("^| *(.*)") or ""
        local types = tag:find("^@class") and rest or scripts.split_type(rest)
        for name in types:gmatch("%f[%w]td%.%u%w*") do
            names[name] = place
        end
    end
    return names
end

---Leaves out the types that no member of `td` leads to, and their methods.
---@param entries apigen.Entry[]
---@return apigen.Entry[]
function annotations.reachable(entries)
    local groups, reached = {}, {}

    ---@param entry apigen.Entry
    ---@return string name of the type that it is part of, or "td"
    local function owner(entry)
        if entry.kind == "class" or entry.kind == "alias" then return entry.name end
        return entry.name:match("^(td%.%u%w*)[.:]") or "td"
    end

    ---@param name string
    local function reach(name)
        if reached[name] then return end
        reached[name] = true
        for _, entry in ipairs(groups[name] or {}) do
            for other in pairs(annotations.mentions(entry.tags, entry.place)) do
                reach(other)
            end
        end
    end

    for _, entry in ipairs(entries) do
        groups[owner(entry)] = groups[owner(entry)] or {}
        table.insert(groups[owner(entry)], entry)
    end
    reach("td")
    local kept = {}
    for _, entry in ipairs(entries) do
        kept[#kept + 1] = reached[owner(entry)] and entry or nil
    end
    return kept
end

---@param out apigen.Output
---@param entries apigen.Entry[]
local function write_entries(out, entries)
    local holders = {}
    for _, entry in ipairs(entries) do
        local class = entry.kind == "function" and entry.name:match("^(td%.%u%w*)[.:]")
        if class then holders[class] = class:sub(4) end
    end
    local held = {}
    for _, entry in ipairs(entries) do
        local is_repeat = held[entry.name] and #entry.tags == 1 and #entry.prose == 0
        if not is_repeat then
            out:gap()
            for _, line in ipairs(entry.prose) do
                out:line("---" .. line)
            end
            for _, tag in ipairs(entry.tags) do
                out:line("---" .. tag)
            end
        end
        if entry.kind == "function" then
            local name = entry.name:gsub("^td%.%u%w*%f[.:]", holders)
            out:line("function %s(%s) end", name, entry.parameters)
        elseif entry.kind == "value" then
            out:line("%s = nil", entry.name)
        elseif holders[entry.name] and not held[entry.name] then
            out:line("local %s = {}", holders[entry.name])
            held[entry.name] = true
        end
    end
end

---@param entries apigen.Entry[] with each class before its methods
---@return string
function annotations.for_games(entries)
    local out = text.output("-- %s")
    out:line("---@meta\n\n---Tandem: all that a game's scripts can ask of the engine.\ntd = {}")
    write_entries(out, entries)
    return out:text()
end

---@param entries apigen.Entry[] types alone
---@return string
function annotations.for_engine(entries)
    local out = text.output("-- %s")
    out:line("---@meta")
    write_entries(out, entries)
    return out:text()
end

return annotations
