#include "sim/types/losses.h"

#include <stdio.h>
#include <string.h>

static bool is_same(const Loss *a, const Loss *b) {
    return a->kind == b->kind && a->site.root == b->site.root && a->site.record == b->site.record &&
           a->site.field == b->site.field;
}

void tdi_loss_note(Losses *losses, Loss loss, const char *example, size_t length) {
    for (int i = losses->count; i-- > 0;) {
        if (is_same(&losses->items[i], &loss)) {
            losses->items[i].count += loss.count;
            return;
        }
    }
    losses->more |= losses->count == MAX_LOSSES;
    if (losses->more)
        return;
    for (size_t i = 0; example && i < length && i + 1 < sizeof loss.example; i++)
        loss.example[i] = (char)(example[i] >= ' ' && example[i] <= '~' ? example[i] : '?');
    losses->items[losses->count++] = loss;
}

// Lua names a nested record "Hero__stats", which its author knows as "Hero.stats".
static void name_site(char *name, size_t capacity, Site site) {
    char whole[256];
    snprintf(whole, sizeof whole, "%s%s%s", site.record, site.field ? "." : "", site.field ? site.field : "");
    size_t length = 0;
    for (const char *next = whole; *next && length + 1 < capacity; next++) {
        bool joint = next > whole && next[-1] != '.' && next[0] == '_' && next[1] == '_';
        name[length++] = (char)(joint ? '.' : *next);
        next += joint;
    }
    name[length] = '\0';
}

static void report_type(char *name) {
    char *suffix = strrchr(name, '.');
    bool is_mail = suffix && strcmp(suffix, ".mail") == 0;
    if (is_mail)
        *suffix = '\0';
    td_log(TD_LOG_WARNING, "the save has %s%s, for which the game has no place; %s dropped",
           is_mail ? "pending messages of " : "", name, is_mail ? "they are" : "it is");
}

static void report(const Loss *loss) {
    char name[256];
    name_site(name, sizeof name, loss->site);
    long long count = loss->count;
    switch (loss->kind) {
    case LOSS_TYPE:
    case LOSS_FIELD:
        report_type(name);
        break;
    case LOSS_RETYPED:
        td_log(TD_LOG_WARNING, "%s was saved as %s and is now %s; it takes its default", name, loss->from,
               loss->to);
        break;
    case LOSS_VALUE:
        td_log(TD_LOG_WARNING, "%s: %s has no value for %lld of those saved, such as '%s'; they are dropped",
               name, loss->to, count, loss->example);
        break;
    case LOSS_NUMBER:
        td_log(TD_LOG_WARNING,
               "%s: %s cannot hold %lld of the saved numbers, such as %s; they take the nearest", name,
               loss->to, count, loss->example);
        break;
    case LOSS_ELEMENTS:
        td_log(TD_LOG_WARNING, "%s was saved as %s and is now %s, which has no room for %lld of the elements",
               name, loss->from, loss->to, count);
        break;
    case LOSS_KEYS:
        td_log(TD_LOG_WARNING,
               "%s: %lld of the keys of a saved %s became equal to others as a %s; the last values were kept",
               name, count, loss->from, loss->to);
        break;
    case LOSS_ENTRIES:
        td_log(TD_LOG_WARNING, "%s was saved as %s and is now %s; only its keys are kept", name, loss->from,
               loss->to);
        break;
    }
}

bool tdi_losses_report(const Losses *losses, bool removals) {
    bool any = losses->more;
    for (const Loss *loss = losses->items; loss < losses->items + losses->count; loss++) {
        if (loss->site.root->consulted || (!removals && loss->kind <= LOSS_FIELD))
            continue;
        report(loss);
        any = true;
    }
    if (losses->more)
        td_log(TD_LOG_WARNING, "values of more than %d fields or types in the save were dropped", MAX_LOSSES);
    return any;
}
