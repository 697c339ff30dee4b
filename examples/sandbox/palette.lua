-- The colours of the scenes and of the panels.
local palette = {
    night = td.colour "#10141d", panel = td.colour "#0a0d14", ground = td.colour "#2a3347",
    steel = td.colour "#66769a", faint = td.colour "#8794b3", chalk = td.colour "#eef2ff",
    coral = td.colour "#ff6b6b", amber = td.colour "#ffb454", straw = td.colour "#ffe08a",
    mint = td.colour "#5fe0b0", sky = td.colour "#5cc8ff", violet = td.colour "#a58bff",
    wood = td.colour "#d49a62",
}

local RAMP = { palette.violet, palette.sky, palette.mint, palette.straw, palette.amber, palette.coral }

--- From violet at 0 to coral at 1.
---@param share number
---@return td.Colour
function palette.ramp(share)
    local place = td.clamp(share, 0, 0.999) * (#RAMP - 1)
    local low = math.floor(place) + 1
    return RAMP[low]:lerp(RAMP[low + 1], place % 1)
end

return palette
