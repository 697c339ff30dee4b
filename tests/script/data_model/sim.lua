-- Random programs do the same to state and to plain tables, and every read must agree. References that they
-- keep must follow their value, read its old contents once it is overwritten, or fail once it has moved.
-- data_test.c plays a few ticks; for a long run, give `tandem run --headless` any --seed and --ticks.
local shapes = require "shapes"

local STEPS, KEPT = 60, 12
local WORLD, is_table, make, part_of = shapes.WORLD, shapes.is_table, shapes.make, shapes.part_of
local LOOSE_WORLD, random = shapes.LOOSE_WORLD, math.random

local G = td.singleton("Everything", WORLD.example)
local Holder = td.component("Holder", WORLD.example)
local Loose = td.component("Loose", LOOSE_WORLD.example)
local Marker = td.component("Marker")

-- One program. `orders` has the keys of each model of a set or map, in the order in which they were added.
local Run = {}
Run.__index = Run

function Run:keys(model)
    if not self.orders[model] then
        local keys = {}
        for key in pairs(model) do
            keys[#keys + 1] = key
        end
        return keys
    end
    return self.orders[model]
end

-- The model of a plain value that has been stored.
function Run:clone(shape, value)
    if not is_table(value) then
        return value
    end
    local model, keys = {}, {}
    for key in pairs(value) do
        keys[#keys + 1] = key
    end
    for _, key in ipairs(keys) do
        model[key] = self:clone(part_of(shape, key), value[key])
    end
    self.orders[model] = shape.key and keys
    return model
end

function Run:compare(shape, value, model)
    if not is_table(model) then
        assert(value == model, "a value differs")
        return
    end
    local keys, count = self:keys(model), 0
    for key, part in pairs(value) do
        count = count + 1
        assert(key == keys[count], "the keys differ")
        self:compare(part_of(shape, key), part, model[key])
    end
    assert(count == #keys and #value == (shape.key and count or #model), "the lengths differ")
end

local function holds(outer, inner)
    if not is_table(outer) or rawequal(outer, inner) then
        return rawequal(outer, inner)
    end
    for _, part in pairs(outer) do
        if holds(part, inner) then
            return true
        end
    end
    return false
end

-- What lies within something that has moved may have moved with it or not, but never becomes its neighbour.
function Run:doom(model, fate)
    for _, kept in ipairs(self.kept) do
        if (kept.fate == "live" or kept.fate == "either") and holds(model, kept.model) then
            local within = not rawequal(model, kept.model)
            kept.fate = fate == "moved" and (within and "either" or "gone")
                or fate == "old" and kept.fate == "either" and "either old" or fate
        end
    end
end

function Run:check_kept(kept)
    local readable, problem = pcall(td.copy, kept.ref)
    if not readable then
        -- An old table of a td.any() is reached through its field, which may move.
        local lasts = kept.fate == "live" or kept.fate == "old" and kept.shape.kind ~= "any"
        assert(not lasts and problem:find("moved or gone"), problem)
        kept.fate = "gone"
        return
    end
    assert(kept.fate ~= "gone", "a reference has outlived its element")
    self:compare(kept.shape, kept.ref, kept.model)
    local key = next(kept.model)
    if kept.fate:find("old") and key ~= nil then
        local written, refusal = pcall(function() kept.ref[key] = kept.ref[key] end)
        assert(not written and refusal:find("overwritten"), "an old value was written")
    end
end

function Run:any_key(shape, model)
    local keys = shape.names or self:keys(model)
    return keys[random(math.max(#keys, 1))]
end

-- Some table in the state, reached from the top or from a kept reference.
function Run:wander()
    local start = self.kept[random(2 * KEPT)]
    start = start and start.fate == "live" and start or self.top
    local shape, ref, model = start.shape, start.ref, start.model
    for _ = 1, random(start == self.top and 1 or 0, 4) do
        local key = self:any_key(shape, model)
        if key == nil or not is_table(model[key]) then
            break
        end
        shape, ref, model = part_of(shape, key), ref[key], model[key]
    end
    return shape, ref, model
end

function Run:set_model(shape, model, key, value)
    local order = self.orders[model]
    if order and model[key] == nil and value ~= nil then
        order[#order + 1] = key
    end
    for i = 1, order and value == nil and #order or 0 do
        if order[i] == key then
            table.remove(order, i)
            break
        end
    end
    self:doom(model[key], value == nil and shape.key and "gone" or "old")
    model[key] = value
end

function Run:assign(shape, ref, model, key)
    local part = part_of(shape, key)
    local value = make(part, shape.kind == "grid" and #model[1])
    ref[key] = value
    self:set_model(shape, model, key, self:clone(part, value))
end

local actions = {}

function actions.assign(run, shape, ref, model)
    local key = shape.key and shape.key.make() or run:any_key(shape, model)
    if key ~= nil then
        run:assign(shape, ref, model, key)
    end
end

function actions.poke(run, shape, ref, model)
    for _ = 1, shape.kind == "any" and random(4) or 0 do
        local key = shapes.loose_key()
        if random(2) == 1 then
            run:assign(shape, ref, model, key)
        else
            ref[key] = nil
            run:set_model(shape, model, key, nil)
        end
    end
end

function actions.swap(run, shape, ref, model)
    local a, b = run:any_key(shape, model), run:any_key(shape, model)
    if a == nil or shape.fields then
        return
    elseif random(2) == 1 then
        ref[a], ref[b] = ref[b], ref[a]
    else
        local held = ref[a]
        ref[a] = ref[b]
        ref[b] = held
    end
    if a ~= b then
        local part = part_of(shape, a)
        local first, second = run:copy_model(part, model[a]), run:copy_model(part, model[b])
        run:set_model(shape, model, a, second)
        run:set_model(shape, model, b, first)
    end
end

function Run:copy_model(shape, model)
    if not is_table(model) then
        return model
    end
    local copy = {}
    for key, part in pairs(model) do
        copy[key] = self:copy_model(part_of(shape, key), part)
    end
    self.orders[copy] = self.orders[model] and { unpack(self.orders[model]) }
    return copy
end

local function grows(shape)
    return shape.kind == "list" or shape.kind == "any"
end

function Run:shift(shape, model, from)
    for i = from, shape.kind == "list" and #model or 0 do
        self:doom(model[i], "moved")
    end
end

function actions.add(run, shape, ref, model)
    for _ = 1, random(5) do
        if shape.key then
            run:assign(shape, ref, model, shape.key.make())
        elseif grows(shape) then
            run:assign(shape, ref, model, #model + 1)
        end
    end
end

function actions.insert(run, shape, ref, model)
    if grows(shape) then
        local index, value = random(#model + 1), make(part_of(shape))
        table.insert(ref, index, value)
        run:shift(shape, model, index)
        table.insert(model, index, run:clone(part_of(shape), value))
    end
end

function actions.remove(run, shape, ref, model)
    for _ = 1, random(3) do
        if shape.key then
            local key = run:any_key(shape, model) or shape.key.make()
            ref[key] = nil
            run:set_model(shape, model, key, nil)
        elseif grows(shape) and #model > 0 then
            local index = random(#model)
            if index == #model and random(2) == 1 then
                ref[index] = nil
            else
                local removed = table.remove(ref, index)
                assert(is_table(removed) or removed == model[index])
            end
            run:doom(model[index], shape.kind == "any" and "old" or "gone")
            run:shift(shape, model, index + 1)
            table.remove(model, index)
        end
    end
end

function actions.sort(run, shape, ref, model)
    local element = shape.element
    if shape.kind == "any" then
        local function by_type(a, b)
            return (is_table(a) and "" or type(a)) < (is_table(b) and "" or type(b))
        end
        table.sort(ref, by_type)
        table.sort(model, by_type)
    elseif not shape.key and shapes.sortable[element] then
        local function before(a, b)
            if element == shapes.crate then
                return a.name < b.name
            end
            return a < b
        end
        local unsorted = { unpack(model) }
        table.sort(ref, before)
        table.sort(model, before)
        for i, part in ipairs(unsorted) do
            if not rawequal(part, model[i]) then
                run:doom(part, "moved")
            end
        end
    end
end

function actions.filter(run, shape, ref, model)
    local key = run:any_key(shape, model)
    if key ~= nil and is_table(model[key]) and part_of(shape, key).kind == "list" then
        local chosen, models = {}, {}
        for i, element in ipairs(ref[key]) do
            if random(3) > 1 then
                table.insert(chosen, 1, element)
                table.insert(models, 1, run:copy_model(part_of(shape, key).element, model[key][i]))
            end
        end
        ref[key] = chosen
        run:set_model(shape, model, key, models)
    end
end

function actions.clear(run, shape, ref, model)
    if shape.key then
        for key in (random(2) == 1 and pairs or function(t) return next, t end)(ref) do
            if random(3) > 1 then
                ref[key] = nil
                run:set_model(shape, model, key, nil)
            end
        end
    end
end

function actions.keep(run, shape, ref, model)
    local kept = { shape = shape, ref = ref, model = model, fate = "live" }
    run.kept[math.min(random(KEPT), #run.kept + 1)] = kept
    return kept
end

local ACTIONS = { "assign", "assign", "swap", "add", "add", "insert", "remove", "sort", "filter", "clear",
    "keep", "poke" }

-- Reads of a td.any() may come from a cache. C must see the text that encoding the model afresh gives.
function Run:check_stored()
    local ref, model = self.top.ref, self.top.model
    if self.top.shape == WORLD then -- whose models of maps lack the order of the keys
        ref, model = ref.notes, model.notes
    end
    assert(td.value_equal(ref, model), "what is stored differs")
end

local function play(whole, top, disturb)
    local run = setmetatable({ orders = {}, kept = {} }, Run)
    local start = make(whole)
    for _, name in ipairs(whole.names) do
        top[name] = start[name]
    end
    run.top = { shape = whole, ref = top, model = run:clone(whole, start) }
    for _ = 1, STEPS do
        local shape, ref, model = run:wander()
        for _ = 1, 3 do
            -- A reference to a part of what is about to change is the most likely to go wrong.
            local key = run:any_key(shape, model)
            local part = key ~= nil and is_table(model[key])
                and actions.keep(run, part_of(shape, key), ref[key], model[key])
            actions[ACTIONS[random(#ACTIONS)]](run, shape, ref, model)
            if part then
                run:check_kept(part)
                assert(part.fate ~= "live" or not rawequal(model[key], part.model) or part.ref == ref[key],
                    "a reference has not followed its value")
            end
        end
        if shape ~= whole and random(3) == 1 then
            run:compare(shape, ref, model)
        end
        if whole == LOOSE_WORLD and random(6) == 1 then
            run:check_stored()
        end
        if disturb and random(10) == 1 then
            disturb()
        end
        if #run.kept > 0 and random(2) == 1 then
            run:check_kept(run.kept[random(#run.kept)])
        end
    end
    run:compare(whole, top, run.top.model)
    run:check_stored()
    for _, kept in ipairs(run.kept) do
        run:check_kept(kept)
    end
end

td.start(function()
    td.spawn({ Holder = {} })
    td.spawn({ Holder = {}, Loose = {} })
end)

td.system("singleton", function()
    play(WORLD, G)
end)

td.system("moving_component", function()
    local earlier, e = td.spawn({ Holder = {} }), td.spawn({ Holder = {} })
    play(WORLD, td.get(e, Holder), function()
        td.despawn(earlier)
        earlier = td.spawn({ Holder = {} })
        if td.has(e, Marker) then
            td.remove(e, Marker)
        else
            td.add(e, Marker)
        end
    end)
    td.despawn(earlier)
    td.despawn(e)
end)

td.system("rows", { each = { td.write(Holder) } }, function(_, holder)
    play(WORLD, holder)
end)

td.system("loose_rows", { each = { td.write(Loose) } }, function(_, loose)
    play(LOOSE_WORLD, loose)
end)
