// The files of slots: their names, and the list of them.
#include "host/saves/state.h"

#include "base/core/check.h"
#include "base/platform/clock.h"
#include "base/platform/date.h"
#include "tandem/sort.h"

#include <stdio.h>

#define PREFIX "slot-"
#define SUFFIX ".tdsave"
#define PLAIN "abcdefghijklmnopqrstuvwxyz0123456789-_"
#define LIST_LASTS_NS 1000000000

static const char digits[] = "0123456789abcdef";

// Capitals are escaped too, since some systems ignore case. The prefix keeps "con" from being a device.
void tdi_slot_file_name(const char *slot, char name[256]) {
    _Static_assert(sizeof PREFIX + (size_t)3 * TD_SLOT_NAME_SIZE + sizeof SUFFIX < 256, "a name fits");
    char *at = name + snprintf(name, 256, PREFIX);
    for (; *slot; slot++) {
        if (strchr(PLAIN, *slot)) {
            *at++ = *slot;
            continue;
        }
        *at++ = '%';
        *at++ = digits[(unsigned char)*slot >> 4];
        *at++ = digits[*slot & 15];
    }
    memcpy(at, SUFFIX, sizeof SUFFIX);
}

static int digit_at(const char *at) {
    return *at && strchr(digits, *at) ? (int)(strchr(digits, *at) - digits) : -1;
}

// False for any file that tdi_slot_file_name() would not have named so.
static bool slot_of_file(const char *name, char slot[TD_SLOT_NAME_SIZE]) {
    if (strncmp(name, PREFIX, strlen(PREFIX)) != 0)
        return false;
    int length = 0;
    for (const char *at = name + strlen(PREFIX); *at && *at != '.' && length < TD_SLOT_NAME_SIZE - 1;
         length++) {
        bool is_escape = at[0] == '%' && digit_at(at + 1) >= 0 && digit_at(at + 2) >= 0;
        slot[length] = (char)(is_escape ? 16 * digit_at(at + 1) + digit_at(at + 2) : *at);
        at += is_escape ? 3 : 1;
    }
    slot[length] = 0;
    char again[256];
    tdi_slot_file_name(slot, again);
    return strcmp(again, name) == 0 && tdi_check_slot(slot);
}

typedef struct Found {
    int64_t date_ns; // a double is too coarse to order the saves of one tick
    td_SaveInfo info;
} Found;

static void describe(const td_Saves *saves, const char *name, Found *found) {
    td_SaveInfo *info = &found->info;
    tdi_SaveHeader header;
    if (!tdi_saves_read_header(saves, name, TDI_SAVE_SLOT, &header)) {
        tdi_keep_failure(info->failure);
        return;
    }
    int64_t seconds = header.date_ns / 1000000000;
    found->date_ns = header.date_ns;
    info->date = (double)seconds;
    info->time = header.time;
    memcpy(info->note, header.note, sizeof info->note);
    tdi_date_text(seconds, saves->options.repeatable && saves->options.in_memory, info->date_text);
}

static int newest_first(const void *a, const void *b, void *user) {
    (void)user;
    const Found *left = a, *right = b;
    if (left->date_ns != right->date_ns)
        return left->date_ns > right->date_ns ? -1 : 1;
    return strcmp(left->info.slot, right->info.slot);
}

static bool find_slots(const td_Saves *saves, td_Array *all) {
    tdi_FolderList list;
    bool ok = tdi_shelf_list(&saves->shelf, &list);
    for (int i = 0; ok && i < list.count; i++) {
        Found found = {.date_ns = -1};
        if (!slot_of_file(list.entries[i].name, found.info.slot))
            continue;
        describe(saves, list.entries[i].name, &found);
        ok = td_array_push(all, &found);
    }
    tdi_folder_list_free(&list);
    return ok && td_sort(all->items, all->count, sizeof(Found), newest_first, NULL);
}

// A file that is not a whole save is no failure of the call, so it must leave no message.
static void refresh(td_Saves *saves) {
    char earlier_error[TD_MAX_ERROR];
    snprintf(earlier_error, sizeof earlier_error, "%s", td_error());
    td_Array all = td_array(td_system_allocator(), sizeof(Found));
    if (find_slots(saves, &all) && td_array_resize(&saves->slots, all.count))
        for (int i = 0; i < all.count; i++)
            ((td_SaveInfo *)saves->slots.items)[i] = ((const Found *)all.items)[i].info;
    else
        tdi_saves_warn(saves, "the saves cannot be listed: %s", td_error());
    td_array_free(&all);
    saves->slots_expire_ns = tdi_clock_ns() + LIST_LASTS_NS;
    td_error_set("%s", earlier_error);
}

td_SaveList td_saves_list(td_Saves *saves) {
    if (!TDI_GIVEN(saves))
        return (td_SaveList){0};
    if (tdi_clock_ns() >= saves->slots_expire_ns)
        refresh(saves);
    return (td_SaveList){saves->slots.count, saves->slots.items};
}
