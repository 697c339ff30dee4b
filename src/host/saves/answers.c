// Answers that a rewind takes back. A world from between a request and its answer may be waiting for that
// answer, and will not ask again.
#include "host/saves/state.h"

#include "host/loop/engine.h"

#define MAX_KEPT 256
#define NOT_YET UINT64_MAX

uint64_t tdi_saves_played(const td_Saves *saves) {
    return saves->engine ? saves->engine->played : 0;
}

bool tdi_answer_send(td_World *world, const td_SaveOutcome *outcome) {
    td_SaveAnswer answer = {{outcome->slot, (int32_t)strlen(outcome->slot)},
                            {outcome->failure, (int32_t)strlen(outcome->failure)}};
    return td_world_command(world, -1, outcome->what, &answer);
}

bool tdi_answers_keep(td_Saves *saves, const td_SaveOutcome *outcome, uint64_t asked_at) {
    td_Array *kept = &saves->answers.kept;
    if (!saves->engine)
        return true;
    return (kept->count < MAX_KEPT || td_array_remove(kept, 0)) &&
           td_array_push(kept, &(tdi_Answer){*outcome, asked_at, NOT_YET});
}

bool tdi_answers_feed(td_Saves *saves, td_World *world) {
    tdi_Answers *answers = &saves->answers;
    uint64_t now = saves->engine->played;
    bool has_gone_back = now < answers->played;
    answers->played = now;
    int first = answers->kept.count;
    tdi_Answer *kept = answers->kept.items;
    while (first > 0 && kept[first - 1].heard_at >= now)
        first--;
    for (int i = first; i < answers->kept.count; i++) {
        bool is_lost = has_gone_back && kept[i].heard_at != NOT_YET;
        kept[i].heard_at = now;
        if (is_lost && kept[i].asked_at > now)
            td_array_remove(&answers->kept, i--);
        else if (is_lost && kept[i].outcome.what == TD_SAVES_LISTED)
            answers->owes_list = true;
        else if (is_lost && !tdi_answer_send(world, &kept[i].outcome))
            return false;
    }
    return true;
}
