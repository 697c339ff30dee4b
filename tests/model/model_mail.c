// The model's clock, messages, timers, requests, commands and events.
#include "model/model.h"
#include "support/test.h"

#define QUARTER_TICK 16384

static void push(MailList *list, Mail mail) {
    assert_ok(list->count < MAX_MAIL);
    list->items[list->count++] = mail;
}

static void drop(MailList *list, int index) {
    memmove(list->items + index, list->items + index + 1, (--list->count - index) * sizeof(Mail));
}

Set model_handlers(const Model *model, Kind kind) {
    Set handlers = 0;
    for (int i = 0; i < model->program->rule_count; i++)
        if (model->program->rules[i].handler && model->program->rules[i].on == kind)
            handlers |= BIT(i);
    return handlers;
}

void model_post(Model *model, Kind kind, td_Entity target, const Value *value, Set unseen) {
    push(&model->letters, (Mail){kind, target, *value, -1, unseen});
}

static Kind kind_sent_by(const Mail *timer) {
    return BIT(timer->kind) & TASKS ? reply_kind(timer->kind) : timer->kind;
}

void model_apply_mail(Model *model, const Action *action) {
    Mail mail = {action->kind, action->entity, action->value};
    switch (action->verb) {
    case SEND:
        model_post(model, mail.kind, mail.target, &mail.value, model_handlers(model, mail.kind));
        break;
    case SEND_AFTER:
    case SEND_EVERY:
        mail.due = model->game_time + action->amount * QUARTER_TICK;
        mail.period = action->verb == SEND_EVERY ? action->amount * QUARTER_TICK : 0;
        push(&model->timers, mail);
        break;
    case SEND_AT:
    case REQUEST:
        mail.by_tick = true;
        mail.due = action->amount + (action->verb == REQUEST ? model->tick : 0);
        push(&model->timers, mail);
        break;
    case CANCEL:
        for (int i = model->timers.count; i-- > 0;)
            if (model->timers.items[i].target == mail.target &&
                kind_sent_by(&model->timers.items[i]) == mail.kind)
                drop(&model->timers, i);
        break;
    case EMIT:
        mail.due = model->tick;
        push(&model->events, mail);
        break;
    case COMMAND:
        push(&model->commands,
             (Mail){mail.kind, 0, mail.value, action->amount, model_handlers(model, mail.kind)});
        break;
    default:
        model->scale = action->amount;
    }
}

static bool fires_before(const Mail *a, const Mail *b) {
    return a->kind != b->kind ? a->kind < b->kind : a->by_tick != b->by_tick ? b->by_tick : a->due < b->due;
}

// -1 when none is due.
static int next_due_timer(const Model *model) {
    const Mail *timers = model->timers.items;
    int next = -1;
    for (int i = 0; i < model->timers.count; i++)
        if (timers[i].due <= (timers[i].by_tick ? model->tick : model->game_time) &&
            (next < 0 || fires_before(&timers[i], &timers[next])))
            next = i;
    return next;
}

static void fire_timers(Model *model) {
    for (int next; (next = next_due_timer(model)) >= 0;) {
        Mail *timer = &model->timers.items[next];
        bool wanted = !timer->target || model_find(model, timer->target);
        Kind kind = kind_sent_by(timer);
        Value value = kind == timer->kind ? timer->value : reply_to(&timer->value);
        if (wanted)
            model_post(model, kind, timer->target, &value, model_handlers(model, kind));
        // One that cannot keep up builds no backlog.
        timer->due += timer->period;
        if (timer->due <= model->game_time)
            timer->due = model->game_time + 1;
        if (!wanted || !timer->period)
            drop(&model->timers, next);
    }
}

void model_begin_tick(Model *model) {
    model->tick++;
    model->unpaused_ticks += model->scale != 0;
    model->game_time += model->scale * QUARTER_TICK;
    for (int i = model->letters.count; i-- > 0;)
        if (!model->letters.items[i].unseen)
            drop(&model->letters, i);
    for (int i = 0; i < model->commands.count; i++)
        push(&model->letters, model->commands.items[i]);
    model->commands.count = 0;
    fire_timers(model);
}
