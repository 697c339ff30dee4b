// A list is a circle through its head. A link that is alone holds nulls, so zeroing is enough to start one.
#include "base/core/check.h"
#include "tandem/containers.h"

static bool insert(const char *caller, td_Link *previous, td_Link *link) {
    if (link->next || link == previous)
        return td_error_set("%s: the link is already in a list", caller);
    td_Link *next = previous->next ? previous->next : previous;
    *link = (td_Link){next, previous};
    previous->next = next->previous = link;
    return true;
}

bool td_link_insert_after(td_Link *place, td_Link *link) {
    return TDI_GIVEN(place) && TDI_GIVEN(link) && insert(__func__, place, link);
}

bool td_link_insert_before(td_Link *place, td_Link *link) {
    return TDI_GIVEN(place) && TDI_GIVEN(link) &&
           insert(__func__, place->previous ? place->previous : place, link);
}

bool td_link_remove(td_Link *link) {
    if (!TDI_GIVEN(link) || !link->next)
        return false;
    bool leaves_one = link->next == link->previous;
    link->previous->next = leaves_one ? NULL : link->next;
    link->next->previous = leaves_one ? NULL : link->previous;
    *link = (td_Link){0};
    return true;
}

td_Link *td_link_next(const td_Link *head, const td_Link *link) {
    td_Link *next = TDI_GIVEN(head) ? (link ? link : head)->next : NULL;
    return next == head ? NULL : next;
}

td_Link *td_link_previous(const td_Link *head, const td_Link *link) {
    td_Link *previous = TDI_GIVEN(head) ? (link ? link : head)->previous : NULL;
    return previous == head ? NULL : previous;
}
