-- The parser accepts a damaged program if and only if LuaJIT does, and what it writes for one loads.
local generate = require "generator"
local guards = require "guards"
local kit = require "kit"
local rewrite = require "rewrite"

local random = math.random

local PIECES = {
    " end ", " do ", "(", ")", "[[", "]]", "[=", "--", "--[[", "\\", '"', "'", "\n", "\r", ";", "::", ".",
    "...", ",", "=", " goto ", " goto on1 ", " ::on1:: ", " ::back1:: ", " break ", " return ", " local q ",
    "0x", "e+", "1", "\\u{", "\\x", "\\256", "{", "}", "\0", "\255", "#", " until x ", " function ",
    ":", "p-", "0b", "\n()",
}

local function damage(source)
    local at, form = random(#source + 1), random(5)
    local head = string.sub(source, 1, at - 1)
    if form == 1 then
        return head
    elseif form == 2 then
        return head .. string.sub(source, at + random(12))
    elseif form == 3 then
        return head .. string.char(random(0, 255)) .. string.sub(source, at + 1)
    end
    return head .. kit.pick(PIECES) .. string.sub(source, at)
end

local function scraps()
    local pieces = { kit.pick { "x = ", "x = '", "x = {f", "while x do " } }
    for i = 2, random(2, 6) do
        pieces[i] = kit.pick(PIECES)
    end
    return table.concat(pieces) .. kit.pick { "", "'", "}", " end" }
end

local valid, invalid = 0, 0

kit.for_seeds(..., function(seed)
    local original = generate(1, "")
    for round = 1, 120 do
        local source = round % 2 == 0 and scraps() or damage(random(3) == 1 and damage(original) or original)
        local plain, plain_message = kit.load_plain(source, {})
        local text, message = rewrite(source)
        local loads = text and guards.load("t.lua", text, {})
        local is_refused_literal = message and string.find(message, "are not available")
        if (plain ~= nil) ~= (text ~= nil) and not is_refused_literal or text and not loads then
            error(string.format("seed %d: LuaJIT says %s, and the rewriter %s, of\n%q", seed,
                plain_message, message, source))
        end
        assert(text or string.find(message, "^t%.lua:%d+: %S"), message)
        valid, invalid = valid + (text and 1 or 0), invalid + (text and 0 or 1)
    end
end)
assert(valid > 0 and invalid > 0)
print(string.format("%d valid and %d invalid texts", valid, invalid))
