// An id stays with its path while a file is there, since a file that was copied and then edited looks just
// like one that moved and was replaced. It leaves only if the file is gone, or another id has moved in.
#include "host/cook/sources/moves.h"

#include "base/assets/path.h"
#include "host/assets/names.h"

#include <stdio.h>
#include <string.h>

enum {
    LEAST_LIKENESS = 10,
    MOST_LOGGED = 10,
};

typedef struct Seeker Seeker;

// A file that no record accounts for.
typedef struct Stray {
    const tdi_Place *place;
    tdi_Print print;
    Seeker *owner;   // the record with its path, if any
    Seeker *claimer; // the record that is to move here
} Stray;

// A record whose file is gone or holds something else.
struct Seeker {
    tdi_IdRecord *record;
    const char *name;
    const tdi_Print *earlier; // or null
    Stray *home, *target;     // the first is null if its file is gone
};

typedef struct Search {
    tdi_Ids *ids;
    tdi_Prints *prints;
    td_Array seekers, strays;
} Search;

static const char *name_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static const char *ending_of(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? dot : "";
}

static bool add_seeker(Search *search, tdi_IdRecord *record) {
    const tdi_Place *place = tdi_file_tree_at(search->ids->tree, record->path);
    Stray home = {place};
    bool is_there = place && !place->is_folder;
    if (is_there && (!tdi_prints_take(search->prints, search->ids->tree, place, NULL, &home.print) ||
                     home.print.hash == record->hash)) {
        record->is_gone = false;
        return true;
    }
    Seeker seeker = {record, name_of(record->path), tdi_prints_earlier(search->prints, record->path)};
    return td_array_push(&search->seekers, &seeker) && (!is_there || td_array_push(&search->strays, &home));
}

static bool might_be_sought(const Search *search, const tdi_Place *place) {
    if (place->is_folder || tdi_ids_with_path(search->ids, place->path) || tdi_name_is_no_asset(place->path))
        return false;
    const Seeker *seekers = search->seekers.items;
    for (int i = 0; i < search->seekers.count; i++)
        if (tdi_asset_paths_are_alike(ending_of(seekers[i].name), ending_of(place->name)))
            return true;
    return tdi_name_is_of_asset(place->path);
}

static bool add_stray(const tdi_Place *place, void *user) {
    Search *search = user;
    Stray stray = {place};
    return !might_be_sought(search, place) ||
           !tdi_prints_take(search->prints, search->ids->tree, place, NULL, &stray.print) ||
           td_array_push(&search->strays, &stray);
}

// The first strays are the changed files, in the order of their seekers.
static void link_homes(Search *search) {
    Seeker *seekers = search->seekers.items;
    Stray *stray = search->strays.items, *end = stray + search->strays.count;
    for (int i = 0; stray < end && i < search->seekers.count; i++)
        if (strcmp(stray->place->path, seekers[i].record->path) == 0) {
            seekers[i].home = stray;
            stray++->owner = &seekers[i];
        }
}

// How far two paths agree: in whole names from their ends, and then from their starts.
static int kinship(const char *a, const char *b) {
    size_t i = strlen(a), j = strlen(b);
    int names = 0, start = 0;
    for (; i > 0 && j > 0 && a[i - 1] == b[j - 1]; i--, j--)
        names += (i == 1 || a[i - 2] == '/') && (j == 1 || b[j - 2] == '/');
    while (a[start] && a[start] == b[start])
        start++;
    return 1 + names * TD_MAX_ASSET_PATH + start;
}

// These give 0 where the stray cannot be the seeker's file, and more the likelier it is.
typedef int Judge(const Seeker *seeker, const Stray *stray);

static int by_contents(const Seeker *seeker, const Stray *stray) {
    bool is_same = stray->print.hash == seeker->record->hash ||
                   (seeker->earlier && stray->print.hash == seeker->earlier->hash);
    return is_same && stray != seeker->home ? kinship(seeker->record->path, stray->place->path) : 0;
}

// A guess is only for a file that has just gone.
static bool may_guess(const Seeker *seeker, const Stray *stray) {
    return !seeker->home && !seeker->record->is_gone && !stray->owner;
}

static int by_contents_and_name(const Seeker *seeker, const Stray *stray) {
    int score = by_contents(seeker, stray);
    return score > TD_MAX_ASSET_PATH ? score : 0;
}

static int by_name(const Seeker *seeker, const Stray *stray) {
    bool fits = may_guess(seeker, stray) && tdi_asset_paths_are_alike(seeker->name, stray->place->name);
    return fits ? 1 + kinship(seeker->record->path, stray->place->path) / TD_MAX_ASSET_PATH : 0;
}

static int by_likeness(const Seeker *seeker, const Stray *stray) {
    int likeness =
        may_guess(seeker, stray) && seeker->earlier ? tdi_prints_likeness(seeker->earlier, &stray->print) : 0;
    return likeness >= LEAST_LIKENESS ? likeness : 0;
}

static Stray *best_stray(const Search *search, const Seeker *seeker, Judge *judge, bool allows_tie) {
    Stray *strays = search->strays.items, *best = NULL;
    int most = 0;
    for (int i = 0; i < search->strays.count; i++) {
        int score = strays[i].claimer ? 0 : judge(seeker, &strays[i]);
        best = score > most ? &strays[i] : score == most && !allows_tie ? NULL : best;
        most = score > most ? score : most;
    }
    return best;
}

static bool has_rival(const Search *search, const Seeker *seeker, const Stray *stray, Judge *judge) {
    const Seeker *seekers = search->seekers.items;
    int score = judge(seeker, stray);
    for (int i = 0; i < search->seekers.count; i++)
        if (&seekers[i] != seeker && !seekers[i].target && judge(&seekers[i], stray) >= score)
            return true;
    return false;
}

// A guess needs the two to be each other's only best. Between files that hold the same, any choice will do.
static void match(Search *search, Judge *judge, bool is_guess) {
    Seeker *seekers = search->seekers.items;
    // Records without a file choose first.
    for (int turn = 0; turn < 2; turn++)
        for (Seeker *seeker = seekers; seeker < seekers + search->seekers.count; seeker++) {
            bool chooses = !seeker->target && (seeker->home != NULL) == turn;
            Stray *stray = chooses ? best_stray(search, seeker, judge, !is_guess) : NULL;
            if (stray && !(is_guess && has_rival(search, seeker, stray, judge))) {
                seeker->target = stray;
                stray->claimer = seeker;
            }
        }
}

static bool may_move(const Seeker *seeker) {
    const Seeker *owner = seeker->target->owner;
    return (!seeker->home || seeker->home->claimer) && (!owner || owner->target || owner->record->is_gone);
}

static void cancel_broken_chains(Search *search) {
    Seeker *seekers = search->seekers.items;
    for (bool again = true; again;) {
        again = false;
        for (Seeker *seeker = seekers; seeker < seekers + search->seekers.count; seeker++)
            if (seeker->target && !may_move(seeker)) {
                seeker->target->claimer = NULL;
                seeker->target = NULL;
                again = true;
            }
    }
}

static bool has_settings(tdi_FileTree *tree, const char *path) {
    char settings[TD_MAX_ASSET_PATH + 16];
    snprintf(settings, sizeof settings, "%s.settings", path);
    return tdi_file_tree_at(tree, settings);
}

static void move(Search *search, const Seeker *seeker, bool is_logged) {
    tdi_IdRecord *record = seeker->record, *earlier = tdi_ids_with_former(search->ids, record->path);
    const char *from = record->path, *to = seeker->target->place->path;
    if (is_logged)
        td_log(TD_LOG_INFO, "%s has moved to %s", from, to);
    if (has_settings(search->ids->tree, from) && !has_settings(search->ids->tree, to))
        td_log(TD_LOG_WARNING, "%s.settings was left behind; move it to %s.settings", from, to);
    // A path leads to the file that had it last.
    for (int i = 0; earlier && i < earlier->former_count; i++)
        if (strcmp(earlier->former[i], from) == 0)
            earlier->former[i] = earlier->former[--earlier->former_count];
    record->path = to;
    tdi_id_record_add_former(record, from);
}

static void settle(Search *search) {
    const Seeker *seekers = search->seekers.items;
    int moves = 0;
    for (const Seeker *seeker = seekers; seeker < seekers + search->seekers.count; seeker++) {
        const Stray *file = seeker->target ? seeker->target : seeker->home;
        if (seeker->target)
            move(search, seeker, moves++ < MOST_LOGGED);
        seeker->record->is_gone = !file;
        seeker->record->is_listed = !file || !file->claimer || file->claimer == seeker;
        seeker->record->hash = file ? file->print.hash : seeker->record->hash;
    }
    search->ids->has_moves = moves > 0;
    if (moves > MOST_LOGGED)
        td_log(TD_LOG_INFO, "%d more files have moved", moves - MOST_LOGGED);
}

bool tdi_ids_follow_moves(tdi_Ids *ids, tdi_Prints *prints) {
    Search search = {ids, prints, td_array(td_system_allocator(), sizeof(Seeker)),
                     td_array(td_system_allocator(), sizeof(Stray))};
    bool ok = true;
    for (int i = 0; ok && i < ids->records.count; i++)
        ok = add_seeker(&search, tdi_ids_at(ids, i));
    // Only a file that has gone can begin a chain that ends at a new path.
    if (ok && search.seekers.count > search.strays.count)
        ok = tdi_file_tree_walk(ids->tree, &ids->tree->root, add_stray, &search);
    if (ok && search.seekers.count > 0) {
        if (search.strays.count > 0) {
            link_homes(&search);
            match(&search, by_contents_and_name, false);
            match(&search, by_contents, false);
            cancel_broken_chains(&search);
            match(&search, by_name, true);
            match(&search, by_likeness, true);
        }
        settle(&search);
        ok = tdi_ids_index(ids);
    }
    td_array_free(&search.seekers);
    td_array_free(&search.strays);
    return ok;
}
