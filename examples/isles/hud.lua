-- Hearts, coins, beacons and words, in screen space. `zoom` is the size of a pixel of the art.
local S = require "state"
local Quest = S.Quest
local hud = {}

local ICONS = "assets/sprites/hud.aseprite"
local INK, PAPER, GOLD = "#2a2140", "#fffaea", "#ffd85a"

local function icon(tag, x, y, zoom)
    td.frame(ICONS, td.vec2(x, y) * zoom, { tag = tag, size = td.vec2(16, 16) * zoom })
end

-- A line of text in the middle of the screen's width, on a plate.
local function plate(text, y, size, colour, zoom)
    local style = { size = size * zoom, colour = colour, align = "centre", bold = true }
    local x, extent = td.screen_size().x / 2, td.text_measure(text, style)
    td.box(td.vec2(x, y), extent + td.vec2(16, 8) * zoom, INK .. "e0", { corner = 3 * zoom })
    td.text(text, x, y - extent.y / 2, style)
end

local function draw_counts(zoom)
    local hearts, right = td.get(Quest.hero, S.Hero).hearts, td.screen_size().x / zoom
    local left = hearts - td.get(Quest.hero, S.Fighter).wounds
    for i = 1, hearts do icon(i <= left and "heart" or "no_heart", 12 * i, 12, zoom) end
    for i = 1, Quest.beacons do
        icon(i <= Quest.lit and "flame" or "no_flame", right - 2 - 11 * (Quest.beacons + 1 - i), 12, zoom)
    end
    icon("coin", 12, 25, zoom)
    td.text(tostring(Quest.coins), 20 * zoom, 20 * zoom, { size = 11 * zoom, colour = INK, bold = true })
    td.text(tostring(Quest.coins), 19 * zoom, 19 * zoom, { size = 11 * zoom, colour = PAPER, bold = true })
end

---@param zoom integer
function hud.draw(zoom)
    local screen = td.screen_size()
    td.set_space("screen")
    draw_counts(zoom)
    if Quest.phase == "playing" then
        local sign = td.nearest(td.get(Quest.hero, td.Transform).position, 1.8, S.Sign)
        local text = sign and td.get(sign, S.Sign).text
            or Quest.seconds < 5 and "Light the six beacons. Arrows walk, and Space swings."
        if text then plate(text, screen.y - 22 * zoom, 9, PAPER, zoom) end
        return
    end
    local won = Quest.phase == "won"
    local score = ("Beacons: %d of %d.  Coins: %d.  Time: %d:%02d.  Enter plays again."):format(
        Quest.lit, Quest.beacons, Quest.coins, math.floor(Quest.seconds / 60), math.floor(Quest.seconds % 60))
    if not won then td.box(screen / 2, screen, INK .. "80") end
    local title = won and "The isles are alight!" or "The isles stay dark"
    plate(title, screen.y * 0.22, 22, won and GOLD or PAPER, zoom)
    plate(score, screen.y * 0.78, 9, PAPER, zoom)
end

return hud
