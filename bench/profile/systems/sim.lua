-- A hundred short systems, each on a thousand entities.
local parts = {}
for i = 1, 10 do
    parts[i] = td.component("Part" .. i, { at = td.vec2(), speed = td.vec2(1, 2) })
end

td.start(function()
    for _, part in ipairs(parts) do
        for _ = 1, 1000 do td.add(td.spawn(), part) end
    end
end)

for i = 1, 100 do
    td.system("rule" .. i, { each = { td.write(parts[i % 10 + 1]) } }, function(_, part)
        part.speed = part.speed - part.at * td.dt
        part.at = part.at + part.speed * td.dt
    end)
end
