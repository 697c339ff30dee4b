-- The panels above and below the scene. Each button also has a key.
local palette, scenes, state = require "palette", require "scenes", require "state"
local vec2, Sandbox = td.vec2, state.Sandbox

local WIDTH, ROW = 1280, 40 -- as laid out; all shrinks in a narrower window
local TOOLS = "Left button drags    Right shoots    B blasts    E drops things    Wheel zooms"

local panels = { shows_physics = false }
local unit, full_size = 1, false

---@return number top
---@return number bottom
function panels.heights()
    unit = math.min(1, td.screen_size().x / WIDTH)
    return (ROW + 4) * unit, (ROW + 32) * unit
end

local function write(text, x, y, colour, align)
    td.text(text, x, y - 10 * unit, { size = 20 * unit, colour = colour, align = align })
end

--- Draws a button at `cursor.x`, moves that on, and tells whether it is pressed, and whether it is held.
local function button(cursor, key, label, lit)
    local hint = key == "enter" and "Enter" or key:upper()
    local indent = td.text_measure(hint, { size = 20 * unit }).x + 8 * unit
    local size = vec2(td.text_measure(label, { size = 20 * unit }).x + indent + 22 * unit, (ROW - 8) * unit)
    local centre = vec2(cursor.x + size.x / 2, cursor.y)
    local offset = td.pointer() - centre
    local pointed = math.abs(offset.x) < size.x / 2 and math.abs(offset.y) < size.y / 2
    if lit or pointed then
        td.box(centre, size, lit and palette.mint or palette.ground, { corner = 7 * unit })
    end
    write(hint, cursor.x + 11 * unit, cursor.y, lit and palette.ground or palette.steel)
    write(label, cursor.x + 11 * unit + indent, cursor.y, lit and palette.panel or palette.chalk)
    cursor.x = cursor.x + size.x + 4 * unit
    return td.key_pressed(key) or pointed and td.key_pressed("mouse_left"),
        td.key_down(key) or pointed and td.key_down("mouse_left")
end

local function choose(scene)
    td.send_command(state.Choose, { scene = scene, scale = full_size and 1 or 0 })
    if td.paused() then td.single_step() end
end

local rewinding = false

local function time_buttons(cursor, dt)
    if button(cursor, "p", "Pause", td.paused()) then td.set_paused(not td.paused()) end
    if button(cursor, "n", "Step") then td.single_step() end
    if button(cursor, "m", "Slow", td.speed() < 1) then td.set_speed(td.speed() < 1 and 1 or 0.15) end
    rewinding = select(2, button(cursor, "r", "Rewind", rewinding))
    if rewinding then td.rewind(1.5 * dt * td.speed()) end
    if button(cursor, "g", "Physics", panels.shows_physics) then
        panels.shows_physics = not panels.shows_physics
    end
    if button(cursor, "enter", "Again") then choose(Sandbox.scene) end
    if scenes[Sandbox.scene].scale and button(cursor, "f", "Full size", Sandbox.scale == 1) then
        full_size = Sandbox.scale < 1
        choose(Sandbox.scene)
    end
end

local function count(number, thing, things)
    local digits = tostring(number):gsub("(%d)(%d%d%d)$", "%1,%2")
    return digits .. " " .. (number == 1 and thing or things)
end

local function figures()
    local times, sum = td.tick_times(), 0
    for i = math.max(1, #times - 29), #times do sum = sum + times[i] end
    local joints = td.query_count(td.Joint)
    return count(td.query_count(td.Velocity), "body", "bodies")
        .. (joints > 0 and "    " .. count(joints, "joint", "joints") or "")
        .. ("    %.2f ms a tick"):format(1000 * sum / td.clamp(#times, 1, 30))
end

local function progress()
    if Sandbox.scene == "playground" then
        return ("    %d of %d coins"):format(Sandbox.count,
            Sandbox.count + td.query_count(scenes.playground.Coin))
    elseif Sandbox.scene == "car" and Sandbox.subject then
        return ("    %.0f km/h"):format(3.6 * td.get(Sandbox.subject, td.Velocity).linear:length())
    end
    return ""
end

---@param dt number
function panels.draw(dt)
    local screen, top, bottom = td.screen_size(), panels.heights()
    local margin = 12 * unit
    td.set_space("screen")
    td.box(vec2(screen.x / 2, top / 2), vec2(screen.x, top), palette.panel)
    td.box(vec2(screen.x / 2, screen.y - bottom / 2), vec2(screen.x, bottom), palette.panel)
    local cursor = { x = margin, y = top / 2 }
    for i, name in ipairs(state.SCENES) do
        if button(cursor, tostring(i % 10), scenes[name].title, name == Sandbox.scene) then choose(name) end
    end
    local line = screen.y - bottom + 17 * unit
    write(scenes[Sandbox.scene].about .. progress(), 2 * margin, line, palette.straw)
    write(TOOLS, screen.x - 2 * margin, line, palette.faint, "right")
    cursor = { x = margin, y = screen.y - (ROW / 2 + 2) * unit }
    time_buttons(cursor, dt)
    write(figures(), screen.x - 2 * margin, cursor.y, palette.sky, "right")
    if rewinding then td.box(screen / 2, screen, td.colour(palette.sky, 0.5), { outline = 4 }) end
end

return panels
