#include "generate.h"

#include "harness.h"

#include "base/core/text.h"
#include "base/platform/file.h"
#include "host/files/text_file.h"

#define MODULES 10
#define TYPES 5    // in a module
#define SYSTEMS 10 // likewise
#define MOVES 5    // in a system's table of constants, and among its branches

static void append_system(tdi_TextBuilder *text, int module, int system) {
    tdi_text_printf(text, "local MOVES%d = {\n", system);
    for (int move = 1; move <= MOVES; move++)
        tdi_text_printf(text, "    { name = \"move %d\", cost = %d, reach = %d.5 },\n", move, move + system,
                        move);
    tdi_text_printf(text,
                    "}\n\n"
                    "local function best_move%d(energy)\n"
                    "    local best = 1\n"
                    "    for i, move in ipairs(MOVES%d) do\n"
                    "        if move.cost <= energy and move.reach > MOVES%d[best].reach then\n"
                    "            best = i\n"
                    "        end\n"
                    "    end\n"
                    "    return best\n"
                    "end\n\n",
                    system, system, system);
    tdi_text_printf(
        text,
        "td.system(\"rule_%d_%d\", { each = { td.write(Kind%d), td.Transform } }, function(e, k, t)\n"
        "    k.timer = k.timer - td.dt\n"
        "    if k.timer <= 0 then\n"
        "        k.timer, k.mood = 0.5, best_move%d(k.energy)\n"
        "    end\n",
        module, system, system % TYPES, system);
    for (int move = 1; move <= MOVES; move++)
        tdi_text_printf(text,
                        "    if k.mood == %d then\n"
                        "        k.energy = (k.energy + MOVES%d[%d].cost / 4) %% 20\n"
                        "        k.aim = (t.position - k.aim):normalized() * %d\n"
                        "    end\n",
                        move, system, move, move);
    tdi_text_append(text, "    k.hp = math.min(k.hp + 1, 100)\n"
                          "end)\n\n"
                          "-- The next rule.\n\n");
}

static int write_text(const char *folder, const char *name, tdi_TextBuilder *text) {
    char path[TDI_MAX_PATH];
    bench_require(!text->failed && tdi_path_format(path, "%s/%s", folder, name) &&
                      tdi_file_write(path, text->data, text->length),
                  "%s", td_error());
    int lines = tdi_text_line(text->data, text->data + text->length) - 1;
    tdi_text_free(text);
    return lines;
}

static int write_module(const char *folder, int module, int version) {
    tdi_TextBuilder text = {.allocator = td_system_allocator()};
    for (int type = 0; type < TYPES; type++)
        tdi_text_printf(&text,
                        "local Kind%d = td.component(\"Kind%d_%d\", {\n"
                        "    hp = td.i32(10), mood = td.i32(1), energy = 5, timer = 0, aim = td.vec2(),\n"
                        "})\n",
                        type, module, type);
    for (int system = 0; system < SYSTEMS; system++)
        append_system(&text, module, system);
    if (module == 0)
        tdi_text_printf(&text,
                        "local Version = td.singleton(\"Version\", { number = -1 })\n"
                        "td.system(\"version\", function() Version.number = %d end)\n",
                        version);
    tdi_text_append(&text,
                    "\n-- For sim.lua, which spawns them.\nreturn { Kind0, Kind1, Kind2, Kind3, Kind4 }\n");
    char name[TDI_MAX_PATH];
    tdi_path_format(name, "part%d.lua", module);
    return write_text(folder, name, &text);
}

int generate_game(const char *folder, int entities) {
    tdi_TextBuilder text = {.allocator = td_system_allocator()};
    int lines = 0;
    tdi_text_append(&text, "local parts = {\n");
    for (int module = 0; module < MODULES; module++) {
        lines += write_module(folder, module, 0);
        tdi_text_printf(&text, "    (require \"part%d\"),\n", module);
    }
    tdi_text_printf(&text,
                    "}\n"
                    "td.start(function()\n"
                    "    for i = 0, %d do\n"
                    "        local e = td.spawn { Transform = { position = td.vec2(i %% 100, i / 100) } }\n"
                    "        td.add(e, parts[i %% %d + 1][math.floor(i / %d) %% %d + 1])\n"
                    "    end\n"
                    "end)\n",
                    entities - 1, MODULES, MODULES, TYPES);
    lines += write_text(folder, "sim.lua", &text);
    tdi_text_append(&text, "local Version = td.type_find(\"Version\")\n"
                           "td.draw(function()\n"
                           "    td.text(\"Version \" .. Version.number, 20, 20)\n"
                           "end)\n");
    return lines + write_text(folder, "view.lua", &text);
}

void generate_edit(const char *folder, int version) {
    write_module(folder, 0, version);
}
