// Mailboxes, and the letters in them.
#include "sim/schedule/system.h"
#include "sim/world/sim.h"

#include <stdio.h>

// A hidden record named after the message, with these fields and then, unless it is a tag, its value.
static td_Type list_of_records(Schema *schema, const TypeInfo *message, const char *suffix, td_Field *fields,
                               int count) {
    char name[96];
    snprintf(name, sizeof name, "%s.%s", message->name, suffix);
    if (message->size)
        fields[count] = (td_Field){"value", .type = message->id};
    const TypeInfo *record = tdi_schema_add_record(schema, &(td_TypeDef){name, 0, fields}, ROLE_VALUE, true);
    const TypeInfo *list = record ? tdi_schema_add_container(schema, KIND_LIST, NULL, record, 0) : NULL;
    return list ? list->id : 0;
}

static td_Type list_of_cursors(Schema *schema) {
    static const td_Field fields[] = {
        TD_FIELD(Cursor, handler, TD_STRING_ID), TD_FIELD(Cursor, seen, TD_I64), {0}};
    const TypeInfo *cursor = tdi_schema_find(schema, "td.cursor");
    if (!cursor)
        cursor = tdi_schema_add_record(schema, &(td_TypeDef){"td.cursor", 0, fields}, ROLE_VALUE, true);
    const TypeInfo *list = cursor ? tdi_schema_add_container(schema, KIND_LIST, NULL, cursor, 0) : NULL;
    return list ? list->id : 0;
}

static const TypeInfo *add_mailbox_type(Schema *schema, const TypeInfo *message) {
    td_Field letter[4] = {TD_FIELD(Letter, target, TD_ENTITY), TD_FIELD(Letter, player, TD_I64)};
    td_Field timer[6] = {TD_FIELD(Timer, due, TD_U64), TD_FIELD(Timer, order, TD_U64),
                         TD_FIELD(Timer, period, TD_U64), TD_FIELD(Timer, target, TD_ENTITY)};
    td_Type cursors = list_of_cursors(schema);
    td_Type letters = cursors ? list_of_records(schema, message, "letter", letter, 2) : 0;
    td_Type timers = letters ? list_of_records(schema, message, "timer", timer, 4) : 0;
    const td_Field fields[] = {{"letters", .type = letters},
                               {"cursors", .type = cursors},
                               {"by_game_time", .type = timers},
                               {"by_tick", .type = timers},
                               {0}};
    char name[96];
    snprintf(name, sizeof name, "%s.mail", message->name);
    return timers ? tdi_schema_add_record(schema, &(td_TypeDef){name, 0, fields}, ROLE_SINGLETON, true)
                  : NULL;
}

Channel *tdi_mail_declare(Sim *sim, TypeInfo *type) {
    Foundation *foundation = sim->world.foundation;
    Mail *mail = &sim->mail;
    type->mailbox = add_mailbox_type(&foundation->schema, type);
    if (!type->mailbox ||
        !tdi_reserve(foundation->general, &mail->channels, &mail->channel_capacity, mail->channel_count,
                     mail->channel_count + 1, sizeof(Channel)) ||
        !tdi_store_add_singletons(&sim->store))
        return NULL;
    Channel *place = mail->channels + mail->channel_count++;
    for (; place > mail->channels && strcmp(place[-1].type->name, type->name) > 0; place--)
        *place = place[-1];
    *place = (Channel){type};
    return place;
}

bool tdi_mail_post(Sim *sim, const TypeInfo *type, td_Entity target, int player, const void *value) {
    Mailbox *mailbox = tdi_store_singleton_mut(&sim->store, type->mailbox);
    const TypeInfo *letter_type = tdi_letter_type(type);
    Letter *letter = tdi_sequence_push(sim->store.collections, letter_type, &mailbox->letters, NULL);
    if (!letter)
        return false;
    *letter = (Letter){target, player};
    if (!value || tdi_value_assign(sim->store.collections, type, letter + 1, value))
        return true;
    tdi_sequence_remove(letter_type, &mailbox->letters, mailbox->letters.count - 1, 1);
    return false;
}

void tdi_mail_begin_tick(Sim *sim) {
    for (System *handler = sim->plan.first_handler; handler; handler = handler->next_handler) {
        const Mailbox *mailbox = tdi_mailbox(&sim->store, handler->handles);
        const Cursor *cursors = mailbox->cursors.items;
        handler->seen = 0;
        for (int i = 0; i < mailbox->cursors.count; i++)
            if (cursors[i].handler == handler->name_id &&
                (uint64_t)cursors[i].seen <= (uint64_t)mailbox->letters.count)
                handler->seen = (int)cursors[i].seen;
    }
}

static bool settle(Sim *sim, const TypeInfo *type) {
    Mailbox *mailbox = tdi_store_singleton_mut(&sim->store, type->mailbox);
    int seen_by_all = mailbox->letters.count;
    for (const System *handler = sim->plan.first_handler; handler; handler = handler->next_handler)
        if (handler->handles == type && handler->seen < seen_by_all)
            seen_by_all = handler->seen;
    tdi_sequence_remove(tdi_letter_type(type), &mailbox->letters, 0, seen_by_all);
    mailbox->cursors.count = 0;
    const TypeInfo *cursor_type = type->mailbox->fields[1].type->element;
    for (const System *handler = sim->plan.first_handler; handler; handler = handler->next_handler)
        if (handler->handles == type && handler->seen > seen_by_all &&
            !tdi_sequence_push(sim->store.collections, cursor_type, &mailbox->cursors,
                               &(Cursor){handler->name_id, handler->seen - seen_by_all}))
            return false;
    return true;
}

bool tdi_mail_end_tick(Sim *sim) {
    for (int i = 0; i < sim->mail.channel_count; i++) {
        const TypeInfo *type = sim->mail.channels[i].type;
        if (tdi_mailbox(&sim->store, type)->letters.count && !settle(sim, type))
            return false;
    }
    return true;
}
