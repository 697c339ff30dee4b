-- A refused store into a component names its entity.
-- ticks: 1
local Poke = td.message("Poke")

td.start(function()
    for _ = 1, 3 do
        td.send(td.spawn { Transform = {}, Collider = {} }, Poke)
    end
end)

---@param entity td.Entity
---@param collider td.Collider
local function spoil(entity, collider)
    local _, problem = pcall(function() collider.density = -2 end)
    local wanted = ("td.Collider.density is -2; expected 0 or more (entity #%d.1)"):format(entity % 2 ^ 32)
    assert(tostring(problem):find(wanted, 1, true), problem)
end

td.system("parallel", { each = { td.write(td.Collider) } }, spoil)

td.system("handler", { on = Poke, each = { td.write(td.Collider) } }, function(entity, _, collider)
    spoil(entity, collider)
end)

td.system("alone", function()
    for entity, collider in td.query(td.write(td.Collider)) do
        spoil(entity, collider)
        spoil(entity, td.get_mut(entity, td.Collider))
    end
end)
