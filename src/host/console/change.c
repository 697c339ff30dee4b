// The verbs that edit the world, and put things on its bus.
#include "host/console/verbs.h"

#include "host/console/edit.h"
#include "host/console/edits.h"
#include "sim/world/bus.h"
#include "sim/world/past.h"
#include "sim/world/sim.h"

static bool apply(tdi_Console *console, const char *at) {
    (void)at;
    tdi_TextBuilder canonical = {.allocator = td_system_allocator()};
    bool ok = tdi_edit_run(tdi_console_world(console), console->line, &canonical, &console->answer) &&
              tdi_console_changed(console, TDI_JUMP_EDIT, canonical.data);
    tdi_text_free(&canonical);
    return ok;
}

// An event is no state, and goes straight to the view.
static bool inject_event(const tdi_Console *console, const tdi_Sending *sending) {
    const td_Engine *engine = console->run->engine;
    return (!engine->past || tdi_past_add_event(engine->past, sending->type, sending->holder.items)) &&
           tdi_bus_note(engine->world->sim,
                        &(Passage){sending->type, sending->holder.items, .source = "the console"});
}

bool tdi_console_send(tdi_Console *console, const char *at) {
    td_World *world = tdi_console_world(console);
    const char *name = at;
    const TypeInfo *type = tdi_take_type(world, &name, TDI_SENT_ROLES, "a message, event or command");
    if (!type || type->role == ROLE_MESSAGE)
        return type && apply(console, at);
    tdi_TextBuilder unused = {.allocator = td_system_allocator()};
    tdi_Sending sending = {0};
    bool ok =
        tdi_sending_read(&(tdi_Edit){world, at, &unused, &console->answer}, TDI_SENT_ROLES, &sending) &&
        (type->role == ROLE_EVENT ? inject_event(console, &sending)
                                  : td_world_command(world, sending.player, type->id, sending.holder.items));
    tdi_sending_free(&sending);
    tdi_text_free(&unused);
    return ok;
}

const tdi_Verb tdi_changing_verbs[] = {
    {"set", "PATH VALUE", "Set a field, or the fields that a record's text names", apply, tdi_complete_set,
     true,
     "  set Game.score 10\n  set Ball.Transform.position <0, 2>\n  set #12.1.Health {hp: 3}\n"
     "  set Hero.bag[\"rope\"] 2"},
    {"spawn", "[PREFAB] [COMPONENT {...}]...", "Make an entity", apply, tdi_complete_spawn, true,
     "  spawn coin\n  spawn coin Transform.position <1, 2> Frozen\n  spawn Shape {radius: 2} Transform\n"
     "  spawn \"assets/bat.prefab.json\" Health {hp: 2}"},
    {"despawn", "ENTITY", "End an entity and its children", apply, tdi_complete_get, true,
     "  despawn #12.1\n  despawn Ball"},
    {"add", "ENTITY COMPONENT [{...}]", "Give an entity a component, or a list or set a value", apply,
     tdi_complete_add, true, "  add Hero Health {hp: 9}\n  add Hero.items \"rope\""},
    {"remove", "ENTITY COMPONENT", "Take a component away, or an element of a collection", apply,
     tdi_complete_remove, true, "  remove Hero Frozen\n  remove Hero.items[0]"},
    {"send", "TYPE [{...}] [to ENTITY]", "Send a message, a command or an event", tdi_console_send,
     tdi_complete_send, true,
     "  send Damage {amount: 2} to Hero\n  send Buy {item: \"rope\"} from 1\n  send Bounce"},
    {0},
};
