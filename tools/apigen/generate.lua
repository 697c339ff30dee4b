-- From the text of the sources to the text of the generated files.
local annotations = require "apigen.annotations"
local bindings = require "apigen.bindings"
local c_reference = require "apigen.c_reference"
local cdefs = require "apigen.cdefs"
local coverage = require "apigen.coverage"
local headers = require "apigen.headers"
local lua_reference = require "apigen.lua_reference"
local scripts = require "apigen.scripts"
local text = require "apigen.text"

local SCRIPT = "src/host/script/"
local LUA = SCRIPT .. "lua/"

local generate = {
    ---The folders to read.
    SOURCES = { "include/tandem", SCRIPT .. "lua" },
    ---The folders that hold generated files and nothing else.
    TARGETS = {
        "docs/reference", SCRIPT .. "editor", SCRIPT .. "generated", LUA .. "api/generated", LUA
            .. "generated",
    },
}

---@param list any[]
---@param more any[]
local function append(list, more)
    for _, value in ipairs(more) do
        list[#list + 1] = value
    end
end

---@param api apigen.Api
---@param rules apigen.Rules
---@param verdicts table<string, apigen.Verdict>
---@param files table<string, string> receives the natives and the modules
---@return apigen.Entry[] entries of the modules
local function bind(api, rules, verdicts, files)
    local all, direct, entries, index = {}, {}, {}, text.output("-- %s")
    index:line('require("lazy").members({')
    for _, header in ipairs(api.headers) do
        local list = {}
        for _, item in ipairs(header.items) do
            if verdicts[item.name] and verdicts[item.name].generate then
                list[#list + 1] = bindings.plan(api, item, rules.docs)
            elseif rules.direct[item.name] then
                direct[#direct + 1] = item
            end
        end
        if #list > 0 then
            local path = LUA .. "generated/" .. header.name:gsub("%.h$", ".lua")
            files[path] = bindings.module(api, list)
            for _, entry in ipairs(scripts.parse(path, files[path])) do
                local member = entry.name:match("^td%.(%l[%w_]*)$")
                if member then index:line('    %s = "generated.%s",', member, header.name:match("^[^.]*")) end
                entries[#entries + 1] = entry
            end
            append(all, list)
        end
    end
    index:line("})")
    files[LUA .. "api/generated/index.lua"] = index:text()
    files[SCRIPT .. "generated/natives.c"] = bindings.natives(all, direct)
    return entries
end

---The `td.` types that any annotation in a file names.
---@param path string
---@param source string
---@param mentions table<string, string>
local function note_mentions(path, source, mentions)
    for at, line in ipairs(text.lines(source)) do
        local tag = line:match("%-%-%- ?(@.*)") or line:match("%-%-%[%[(@as .-)%]%]")
        for name, place in pairs(annotations.mentions({ tag }, path .. ":" .. at)) do
            mentions[name] = mentions[name] or place
        end
    end
end

---@param sources table<string, string> the headers and the Lua that is written by hand, by path
---@param rules apigen.Rules
---@return table<string, string> files by path
function generate.files(sources, rules)
    local parsed, entries, mentions, by_hand = {}, {}, {}, {}
    for _, path in ipairs(text.sorted_keys(sources)) do
        if path:find("%.h$") then
            parsed[#parsed + 1] = headers.parse(path, sources[path])
        else
            append(entries, scripts.parse(path, sources[path]))
            note_mentions(path, sources[path], mentions)
        end
    end
    local api = headers.index(parsed)
    append(entries, annotations.built_in_types(api))
    for _, entry in ipairs(entries) do
        if entry.kind == "function" or entry.kind == "value" then by_hand[entry.name] = entry.path end
    end

    local files, colours = {}, {}
    local verdicts = coverage(api, rules, by_hand)
    append(entries, bind(api, rules, verdicts, files))
    for name in (sources[LUA .. "vectors/colour_names.lua"] or ""):gmatch("(%l+) = ") do
        colours[#colours + 1] = name
    end
    local types = annotations.missing_types(api, entries, mentions, { ["td.ColourName"] = colours })
    append(entries, types)
    entries = annotations.reachable(entries)

    files[LUA .. "generated/c.lua"] = cdefs(api)
    files[LUA .. "generated/types.lua"] = annotations.for_engine(types)
    files[SCRIPT .. "editor/td.lua"] = annotations.for_games(entries)
    files["docs/reference/c.md"] = c_reference(api, verdicts)
    files["docs/reference/lua.md"] = lua_reference(entries, rules.sections)
    return files
end

return generate
