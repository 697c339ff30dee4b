// The verbs for the game's saves and settings.
#include "host/console/verbs.h"

#include "host/saves/saves.h"
#include "host/saves/settings.h"
#include "tandem/clock.h"

#include <inttypes.h>

#define DEFAULT_SLOT "console"

static td_Saves *saves_of(const tdi_Console *console) {
    return tdi_console_check_game(console) ? td_engine_saves(console->run->engine) : NULL;
}

static bool save_without_note(td_Saves *saves, td_World *world, const char *slot) {
    return tdi_saves_save_now(saves, world, slot, NULL);
}

static bool with_slot(tdi_Console *console, const char *at, const char *done,
                      bool (*act)(td_Saves *saves, td_World *world, const char *slot)) {
    td_Saves *saves = saves_of(console);
    tdi_TextBuilder slot = {.allocator = td_system_allocator()};
    bool ok = saves && tdi_take_rest(at, "the name of a slot", &slot) &&
              act(saves, tdi_console_world(console), slot.data);
    TDI_ANSWER(console, "%s %s", done, tdi_text_string(&slot));
    tdi_text_free(&slot);
    return ok;
}

static bool tell_tick(tdi_Console *console) {
    tdi_text_printf(&console->answer, ", at tick %" PRIu64, td_tick(tdi_console_world(console)));
    return true;
}

static bool save(tdi_Console *console, const char *at) {
    return with_slot(console, tdi_at_end(&at) ? DEFAULT_SLOT : at, "saved", save_without_note) &&
           tell_tick(console);
}

static bool load(tdi_Console *console, const char *at) {
    return with_slot(console, tdi_at_end(&at) ? DEFAULT_SLOT : at, "loaded", tdi_saves_load_now) &&
           tell_tick(console);
}

static bool unsave(tdi_Console *console, const char *at) {
    return with_slot(console, at, "emptied", tdi_saves_delete_now);
}

static bool restart(tdi_Console *console, const char *at) {
    td_Saves *saves = saves_of(console);
    TDI_ANSWER(console, "restarted");
    return saves && tdi_expect_end(at) && tdi_saves_restart_now(saves, tdi_console_world(console));
}

static bool slots(tdi_Console *console, const char *at) {
    td_Saves *saves = saves_of(console);
    if (!saves || !tdi_expect_end(at))
        return false;
    td_SaveList list = td_saves_list(saves);
    for (const td_SaveInfo *info = list.slots; info && info < list.slots + list.count; info++) {
        const char *note = tdi_is_plain_text(info->note, strlen(info->note)) ? info->note : "";
        TDI_ANSWER(console, "%-16s  %-16s  %s", info->slot, info->date_text,
                   info->failure[0] ? info->failure : note);
    }
    if (!list.count)
        TDI_ANSWER(console, "there are no saves");
    return true;
}

static void complete_slot(tdi_Console *console, const char *at, tdi_Completion *completion) {
    td_Saves *saves = saves_of(console);
    td_SaveList list = saves && tdi_at_end(&at) ? td_saves_list(saves) : (td_SaveList){0};
    for (int i = 0; i < list.count; i++)
        tdi_completion_offer(completion, list.slots[i].slot, "");
}

static bool show_setting(tdi_Console *console, const td_Saves *saves, const char *name) {
    TDI_ANSWER(console, "%s = ", name);
    return tdi_setting_show(saves, name, &console->answer);
}

static bool setting(tdi_Console *console, const char *at) {
    td_Saves *saves = saves_of(console);
    if (!saves)
        return false;
    char name[TDI_WORD_SIZE];
    tdi_take_word(&at, name);
    tdi_accept_mark(&at, '=');
    if (name[0])
        return (tdi_at_end(&at) || tdi_setting_parse(saves, name, at)) && show_setting(console, saves, name);
    for (int i = 0; i < tdi_setting_count(saves); i++)
        if (!show_setting(console, saves, tdi_setting_name(saves, i)))
            return false;
    if (!console->answer.length)
        TDI_ANSWER(console, "the game has no settings");
    return true;
}

// A name may hold dots and dashes, so some of it may lie before the word.
static void complete_setting(tdi_Console *console, const char *at, tdi_Completion *completion) {
    const td_Saves *saves = saves_of(console);
    tdi_skip_space(&at);
    for (int i = 0; saves && i < tdi_setting_count(saves); i++)
        if (strncmp(tdi_setting_name(saves, i), at, strlen(at)) == 0)
            tdi_completion_offer(completion, tdi_setting_name(saves, i) + strlen(at), " ");
}

const tdi_Verb tdi_saves_verbs[] = {
    {"save", "[SLOT]", "Save the game, by default in the slot " DEFAULT_SLOT, save, complete_slot, true},
    {"load", "[SLOT]", "Load a save", load, complete_slot, true},
    {"unsave", "SLOT", "Delete a save", unsave, complete_slot, true},
    {"slots", "", "List the saves", slots},
    {"restart", "", "Begin a new game", restart, .changes = true},
    {"setting", "[NAME [VALUE]]", "Show or set the game's own settings", setting, complete_setting,
     .example = "  setting volume 0.5"},
    {0},
};
