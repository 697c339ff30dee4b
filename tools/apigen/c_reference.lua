-- Writes the reference of the C API, with what each function is in Lua.
local text = require "apigen.text"

local COLUMNS = {
    ["function"] = "| Function | Notes | In Lua |\n|---|---|---|",
    other = "| Name | Notes |\n|---|---|",
}

---Marks C's names as code, and keeps Markdown from taking <1, 1> for a tag.
---@param doc string
---@return string
local function prose(doc)
    return (text.squeeze(doc .. "``"):gsub("(.-)(`.-`)", function(plain, code)
        plain = plain:gsub("%f[%w_][tT][dD]_[%w_]*%f[^%w_]%(?%)?", function(name)
            return name:find("%(%)$") and "`" .. name .. "`" or name:gsub("^[%w_]+", "`%0`")
        end)
        return plain:gsub("[<*]", "\\%0") .. (code ~= "``" and code or "")
    end))
end

---@param ... string
---@return string
local function row(...)
    local cells = { ... }
    for i, cell in ipairs(cells) do
        cells[i] = cell:gsub("|", "\\|")
    end
    return (("| " .. table.concat(cells, " | ") .. " |"):gsub("|  |", "| |"))
end

---A comment of paragraphs, in which indented lines are laid out by hand.
---@param out apigen.Output
---@param doc string
local function write_comment(out, doc)
    for paragraph in (doc .. "\n\n"):gmatch("(.-)\n\n") do
        out:gap()
        if paragraph:find("^ ") then
            out:line("```text\n%s\n```", (("\n" .. paragraph):gsub("\n  ", "\n"):sub(2)))
        elseif paragraph ~= "" then
            out:line(text.wrap(prose(paragraph), ""))
        end
    end
end

---@param out apigen.Output
---@param item apigen.Item
local function write_type(out, item)
    local rows, names, documented = {}, {}, false
    for _, member in ipairs(item.kind == "enum" and item.constants or item.variables) do
        if member.doc ~= "Private." then
            names[#names + 1] = "`" .. (member.source or member.name) .. "`"
            rows[#rows + 1] = row(names[#names], prose(member.doc))
            documented = documented or member.doc ~= ""
        end
    end
    out:gap()
    local title = item.name ~= "" and ("**%s `%s`.** "):format(item.kind, item.name) or ""
    local members = not documented and " Members: " .. table.concat(names, ", ") .. "." or ""
    out:line(text.wrap(title .. prose(item.doc) .. members, ""))
    if documented then out:line("\n| Member | Notes |\n|---|---|\n%s", table.concat(rows, "\n")) end
end

---@param out apigen.Output
---@param header apigen.Header
---@param verdicts table<string, apigen.Verdict>
local function write_header(out, header, verdicts)
    out:gap()
    out:line("## %s", header.name)
    write_comment(out, header.summary)
    local open_table
    for _, item in ipairs(header.items) do
        local verdict = verdicts[item.name]
        if item.kind == "section" then
            -- Comments on what is private have nothing public below them.
            if item ~= header.items[#header.items] then write_comment(out, item.doc) end
            open_table = nil
        elseif item.kind == "struct" or item.kind == "enum" then
            write_type(out, item)
            open_table = nil
        else
            local columns = COLUMNS[item.kind] or COLUMNS.other
            if columns ~= open_table then
                out:gap()
                out:line(columns)
                open_table = columns
            end
            local lua = verdict and (verdict.lua and "`" .. verdict.lua .. "`" or "no: " .. verdict.reason)
            local source, doc = "`" .. item.source .. "`", prose(item.doc)
            out:line(lua and row(source, doc, lua) or row(source, doc))
        end
    end
end

---@param api apigen.Api
---@param verdicts table<string, apigen.Verdict>
---@return string
return function(api, verdicts)
    local out, links, shown = text.output("<!-- %s -->"), {}, {}
    for _, header in ipairs(api.headers) do
        if #header.items > 0 then
            shown[#shown + 1] = header
            links[#links + 1] = ("[%s](#%s)"):format(header.name, (header.name:gsub("%.", "")))
        end
    end
    out:line("# C reference\n")
    out:line("`tandem/tandem.h` includes all these headers. See also the [Lua reference](lua.md).\n")
    out:line((text.list("", links, ""):gsub("\n +", "\n")))
    for _, header in ipairs(shown) do
        write_header(out, header, verdicts)
    end
    return out:text()
end
