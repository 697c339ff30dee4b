// send TYPE [{FIELDS}] [to ENTITY] [from PLAYER]
#include "host/console/edits.h"

#include "sim/types/text_form.h"

static bool take_address(tdi_Edit *edit, tdi_Sending *sending) {
    Role role = sending->type->role;
    bool has_target = tdi_accept_word(&edit->at, "to");
    if (!has_target && !tdi_accept_word(&edit->at, "from"))
        return true;
    if (role != (has_target ? ROLE_MESSAGE : ROLE_COMMAND))
        return td_error_set("%s is %s; only %s", sending->type->name, tdi_role_name(role),
                            has_target ? "a message goes to an entity" : "a command comes from a player");
    if (has_target) {
        sending->target = tdi_take_entity(edit->world, &edit->at);
        tdi_text_printf(edit->canonical, " to %s", HANDLE_TEXT(sending->target));
        return sending->target;
    }
    int64_t player = -1;
    if (!tdi_accept_word(&edit->at, "nobody") &&
        !tdi_take_whole(&edit->at, "nobody, or a player's slot", 0, TD_MAX_PLAYERS - 1, &player))
        return false;
    sending->player = (int)player;
    return true;
}

bool tdi_sending_read(tdi_Edit *edit, unsigned roles, tdi_Sending *sending) {
    const TypeInfo *type = tdi_take_type(
        edit->world, &edit->at, roles, roles == TDI_SENT_ROLES ? "a message, event or command" : "a message");
    if (!type)
        return false;
    const char *name = tdi_short_type_name(edit->world, type);
    sending->type = type;
    sending->value = tdi_hold_value(edit->world, type, NULL, &sending->holder);
    tdi_text_printf(edit->canonical, " %s", name);
    const char *next = edit->at;
    bool has_value = !tdi_at_end(&next) && !tdi_accept_word(&next, "to") && !tdi_accept_word(&next, "from");
    if (!sending->value ||
        (has_value && !tdi_edit_take_value(edit, name, type, (Range){0}, sending->value)) ||
        !take_address(edit, sending) || !tdi_edit_is_complete(edit))
        return false;
    tdi_text_printf(edit->outcome, "sent %s ", name);
    tdi_value_format(edit->outcome, type, sending->value);
    if (sending->target)
        tdi_text_printf(edit->outcome, " to %s", HANDLE_TEXT(sending->target));
    return true;
}

void tdi_sending_free(tdi_Sending *sending) {
    if (sending->type)
        tdi_sequence_free(sending->type, &sending->holder);
}

bool tdi_edit_send(tdi_Edit *edit) {
    tdi_Sending sending = {0};
    bool ok = tdi_sending_read(edit, TDI_ROLE_BIT(ROLE_MESSAGE), &sending) &&
              td_send(edit->world, sending.target, sending.type->id, sending.holder.items);
    tdi_sending_free(&sending);
    return ok;
}
