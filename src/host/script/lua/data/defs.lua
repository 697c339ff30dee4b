-- The tables of constants that td.defs has made in this VM.
return {
    ---@type table<string, table<string, table>>
    by_name = {},
    --- The name of each of those tables.
    ---@type table<table, string>
    names = {},
    --- Entries, by the like of "Item.potion".
    ---@type table<string, table>
    entries = {},
    --- That text, by entry.
    ---@type table<table, string>
    texts = {},
}
