-- The rules of the sandbox: one scene at a time, and tools that work in all of them.
local state = require "state"
local scenes = require "scenes"
require "tools"
local Sandbox = state.Sandbox

local function clear()
    for e in td.query(td.with(td.Joint)) do td.despawn(e) end
    for e in td.query(td.with(td.Transform)) do td.despawn(e) end
    td.PhysicsSettings.gravity, td.PhysicsSettings.sleep_speed = td.vec2(0, -10), 0.05
end

local function open(name, scale)
    local scene = scenes[name]
    clear()
    Sandbox.scene, Sandbox.began, Sandbox.count = name, td.tick(), 0
    Sandbox.scale = scale > 0 and math.max(scale, 0.05) or scene.scale or 1
    scene.build(Sandbox.scale)
end

td.start(function() open("playground", 0) end)
td.on(state.Choose, function(choice) open(choice.scene, choice.scale) end)

td.system("report_hit", { on = td.Hit, each = { td.with(td.ReportHits) }, reads = { Sandbox },
    stage = "post_update" }, function(e, hit)
    td.emit(state.Burst, { kind = "hit", at = hit.point, normal = hit.normal, who = e,
        size = math.min(hit.speed / 12, Sandbox.size.x / 20) })
end)

td.system("forget_the_fallen", { each = { td.Transform, td.with(td.Velocity) }, reads = { Sandbox },
    every = 30, when = function() return scenes[Sandbox.scene].has_edges == true end }, function(e, transform)
    if transform.position.y < Sandbox.centre.y - 5 * Sandbox.size.y then td.despawn(e) end
end)

return state
