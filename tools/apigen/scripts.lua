-- Reads what the engine's Lua offers to games from its doc comments: members of `td`, and the classes and
-- aliases whose names start with "td.".
local text = require "apigen.text"

---@class apigen.Entry
---@field kind "function"|"value"|"class"|"alias"
---@field name string such as "td.spawn", "td.Vec2" or "td.Vec2:length"
---@field parameters string of a function, as it lists them
---@field prose string[] lines
---@field tags string[] lines that start with @ or |
---@field path string
---@field place string "file:line"

local scripts = {}

---@param path string
---@param at integer
---@return apigen.Entry
local function new_entry(path, at)
    local place = path .. ":" .. at
    return { kind = "value", name = "", parameters = "", prose = {}, tags = {}, path = path, place = place }
end

---Takes the tags of an entry that are of one sort.
---@param entry apigen.Entry
---@param sort string such as "param"
---@return string[] rests what follows the sort in each
function scripts.tags(entry, sort)
    local rests = {}
    for _, tag in ipairs(entry.tags) do
        rests[#rests + 1] = tag:match("^@" .. sort .. " +(.*)")
    end
    return rests
end

---Splits a type from the words after it.
---@param rest string such as "fun(e: td.Entity): boolean whether to go on"
---@return string type, string words
function scripts.split_type(rest)
    local depth = 0
    for at, character in rest:gmatch("()(.)") do
        depth = depth + (character:find("[(<{%[]") and 1 or character:find("[)>}%]]") and -1 or 0)
        if character == " " and depth == 0 and not rest:sub(at - 1, at + 1):find("^[:,|] ") and
            rest:sub(at + 1, at + 1) ~= "|" then
            return rest:sub(1, at - 1), (rest:sub(at + 1):gsub("^[#-]+ *", ""))
        end
    end
    return rest, ""
end

---Adds a comment to the entry that it belongs to. A class or an alias starts an entry of its own.
---@param block apigen.Entry[] the entries of the comments so far
---@param comment string
---@param path string
---@param at integer
local function add_comment(block, comment, path, at)
    local entry = block[#block]
    local kind, name = comment:match("^ ?@(%l+) +([%w_.]*)")
    local starts_type = kind == "class" or kind == "alias"
    if not entry or (starts_type and entry.name ~= "") then
        entry = new_entry(path, at)
        block[#block + 1] = entry
    end
    if starts_type then
        entry.kind, entry.name = kind, name ~= "" and name or comment:match("%) *([%w_.]+)")
    end
    if comment:find("^ ?@field +hidden_") or comment:find("^ ?@field +private ") or kind == "diagnostic" then
        return
    end
    if comment:find("^ ?[@|]") then
        table.insert(entry.tags, (comment:gsub("^ ", "")))
    elseif #entry.tags > 0 then
        entry.tags[#entry.tags] = entry.tags[#entry.tags] .. " " .. text.squeeze(comment)
    else
        table.insert(entry.prose, (comment:gsub("^ ", "")))
    end
end

---Turns a class `td` into one entry for each of its fields.
---@param class apigen.Entry
---@param entries apigen.Entry[]
local function add_fields(class, entries)
    for _, rest in ipairs(scripts.tags(class, "field")) do
        local name, typed = rest:match("^([%w_]+)%?? +(.*)")
        if not name then text.fail("%s: cannot read the field '%s'", class.place, rest) end
        local lua_type, words = scripts.split_type(typed)
        local entry = new_entry(class.path, tonumber(class.place:match("%d+$")) --[[@as integer]])
        entry.name, entry.tags = "td." .. name, { "@type " .. lua_type }
        entry.prose[1] = words ~= "" and words or nil
        table.insert(entries, entry)
    end
end

---Works out what a member is from the code that defines it.
---@param entry apigen.Entry
---@param code string
---@param above apigen.Entry? what the comment above that code describes
local function complete(entry, code, above)
    local parameters = code:match("^ *function [%w_.:]+(%b())") or code:match("^%S+ = function(%b())")
    if parameters then
        entry.kind, entry.parameters = "function", text.squeeze(parameters:sub(2, -2))
    elseif above and above.kind == "class" then
        entry.tags = { "@type " .. above.name }
    elseif #scripts.tags(entry, "type") == 0 then
        -- A function that another made: its comment gives its parameters.
        local names = {}
        for i, rest in ipairs(scripts.tags(entry, "param")) do
            names[i] = rest:match("^[%w_.]+")
        end
        entry.kind, entry.parameters = "function", table.concat(names, ", ")
    end
end

---@param path string
---@param source string
---@return apigen.Entry[]
function scripts.parse(path, source)
    local entries, block, classes = {}, {}, {}
    local lines = text.lines(source .. "\n\n")
    for at, whole in ipairs(lines) do
        local line = whole:match("^ *(.*)")
        if line:find("^%-%-%-") then
            add_comment(block, line:sub(4), path, at)
        else
            local last = block[#block]
            for _, entry in ipairs(block) do
                if entry.name == "td" then add_fields(entry, entries) end
                if entry.name:find("^td%.") then table.insert(entries, entry) end
            end
            local holder = line:match("^local ([%w_]+) =")
            if holder and last and last.name:find("^td%.") then classes[holder] = last.name end

            local owner, member = line:match("^function ([%w_]+)([.:][%w_.:]+)%(")
            local value = whole:match("^(td%.[%w_.]+) = ")
            owner = owner == "td" and owner or classes[owner]
            if owner or value then
                local entry = last and last.name == "" and last or new_entry(path, at)
                entry.name = value or owner .. member
                complete(entry, table.concat(lines, " ", at, math.min(at + 3, #lines)), last)
                if #entry.prose + #entry.tags == 0 then
                    text.fail("%s:%d: %s needs a --- comment", path, at, entry.name)
                end
                table.insert(entries, entry)
            end
            block = {}
        end
    end
    return entries
end

return scripts
