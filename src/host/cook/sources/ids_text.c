#include "base/assets/path.h"
#include "host/cook/sources/ids.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define FORMAT 1
#define TITLE "tandem asset ids "
#define ADVICE \
    "# Commit this file. It keeps references and saves working when assets move. Tandem updates it.\n"
#define GONE " gone"

static bool take_hex(char **at, size_t digits, uint64_t *number) {
    if (strspn(*at, "0123456789abcdef") != digits)
        return false;
    *number = strtoull(*at, at, 16);
    return true;
}

// `at` is at a tab.
static const char *take_path(tdi_Ids *ids, char **at) {
    char *start = *at + 1, *end = *at = start + strcspn(start, "\t"), after = *end, path[TD_MAX_ASSET_PATH];
    *end = 0;
    bool ok = tdi_asset_path_tidy(NULL, start, path) && path[0] && !tdi_asset_path_leaves(path);
    *end = after;
    return ok ? tdi_file_tree_keep(ids->tree, path) : NULL;
}

static bool parse_record(tdi_Ids *ids, char *at, tdi_IdRecord *record) {
    *record = (tdi_IdRecord){.is_listed = true};
    if (!take_hex(&at, 14, &record->id) || !record->id || record->id > TDI_ASSET_ID_MASK || *at++ != ' ' ||
        !take_hex(&at, 16, &record->hash))
        return false;
    record->is_gone = strncmp(at, GONE, strlen(GONE)) == 0;
    at += record->is_gone ? strlen(GONE) : 0;
    if (*at != '\t' || !(record->path = take_path(ids, &at)))
        return false;
    while (*at && record->former_count < TDI_MAX_FORMER_PATHS)
        if (!(record->former[record->former_count++] = take_path(ids, &at)))
            return false;
    return true;
}

static bool has_file(const tdi_Ids *ids, const tdi_IdRecord *record) {
    const tdi_Place *place = tdi_file_tree_at(ids->tree, record->path);
    return place && !place->is_folder;
}

// Of two lines for one file or one id, the better is that of a file that exists, and then the one that has
// moved more, since saves may hold its id from before.
static int by_claim(const void *first, const void *second, void *ids) {
    const tdi_IdRecord *a = first, *b = second;
    int order = has_file(ids, b) - has_file(ids, a);
    order = order ? order : b->former_count - a->former_count;
    order = order ? order : (b->id == tdi_asset_id_for(b->path, 0)) - (a->id == tdi_asset_id_for(a->path, 0));
    order = order ? order : strcmp(a->path, b->path);
    return order ? order : (a->id > b->id) - (a->id < b->id);
}

static bool is_disputed(const tdi_Ids *ids, const tdi_IdRecord *record) {
    return tdi_ids_with_path(ids, record->path) || tdi_ids_with_id(ids, record->id);
}

// A file that loses its id here gets a new one when it is next asked for.
static void absorb(tdi_Ids *ids, const tdi_IdRecord *loser) {
    tdi_IdRecord *winner = tdi_ids_with_id(ids, loser->id);
    winner = winner ? winner : tdi_ids_with_path(ids, loser->path);
    for (int i = loser->former_count - 1; i >= 0; i--)
        tdi_id_record_add_former(winner, loser->former[i]);
    if (!has_file(ids, loser))
        tdi_id_record_add_former(winner, loser->path);
}

static bool add_all(tdi_Ids *ids, td_Array *lines) {
    const tdi_IdRecord *records = lines->items;
    int added = 0;
    for (; added < lines->count && !is_disputed(ids, &records[added]); added++)
        if (!tdi_ids_add(ids, &records[added]))
            return false;
    if (added == lines->count)
        return true;
    tdi_ids_free(ids);
    td_sort(lines->items, lines->count, sizeof *records, by_claim, ids);
    for (int i = 0; i < lines->count; i++) {
        if (is_disputed(ids, &records[i]))
            absorb(ids, &records[i]);
        else if (!tdi_ids_add(ids, &records[i]))
            return false;
    }
    return tdi_ids_index(ids);
}

static bool parse_line(tdi_Ids *ids, const char *file, int number, char *line, td_Array *lines) {
    tdi_IdRecord record;
    if (strncmp(line, TITLE, strlen(TITLE)) == 0)
        return strtoll(line + strlen(TITLE), NULL, 10) <= FORMAT ||
               td_error_set("%s:%d: the format is %.20s; expected at most %d, so it needs a newer Tandem",
                            file, number, line + strlen(TITLE), FORMAT);
    if (strchr("#<=>|", line[strspn(line, " \t")]))
        return true;
    if (parse_record(ids, line, &record))
        return td_array_push(lines, &record);
    td_log(TD_LOG_WARNING, "%s:%d: \"%.200s\" is left out; expected an id, a hash, a tab and a path", file,
           number, line);
    return true;
}

bool tdi_ids_parse(tdi_Ids *ids, const char *file, char *text) {
    td_Array lines = td_array(td_system_allocator(), sizeof(tdi_IdRecord));
    bool ok = true;
    for (int number = 1; ok && *text; number++) {
        char *line = text;
        text += strcspn(text, "\n");
        if (*text)
            *text++ = 0;
        ok = parse_line(ids, file, number, line, &lines);
    }
    ok = ok && add_all(ids, &lines);
    td_array_free(&lines);
    return ok;
}

static int by_path(const void *a, const void *b, void *user) {
    (void)user;
    return strcmp((*(tdi_IdRecord *const *)a)->path, (*(tdi_IdRecord *const *)b)->path);
}

// The empty lines let changes to neighbours merge without a conflict.
void tdi_ids_write(tdi_Ids *ids, tdi_TextBuilder *out) {
    if (ids->records.count > 1)
        td_sort(ids->records.items, ids->records.count, sizeof(tdi_IdRecord *), by_path, NULL);
    for (int i = 0; i < ids->records.count; i++) {
        const tdi_IdRecord *record = tdi_ids_at(ids, i);
        if (!record->is_listed)
            continue;
        if (out->length == 0)
            tdi_text_printf(out, TITLE "%d\n" ADVICE, FORMAT);
        tdi_text_printf(out, "\n%014" PRIx64 " %016" PRIx64 "%s\t%s", record->id, record->hash,
                        record->is_gone ? GONE : "", record->path);
        for (int j = 0; j < record->former_count; j++)
            tdi_text_printf(out, "\t%s", record->former[j]);
        tdi_text_append_char(out, '\n');
    }
}
