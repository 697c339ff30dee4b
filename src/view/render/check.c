#include "view/render/check.h"

#include "base/core/text.h"

bool tdi_refuse_number(const tdi_Place *place, const char *name, const char *part, float value,
                       const char *expected) {
    if (place->array)
        return td_error_set("%s: %s[%d].%s%s is %s; expected %s", place->call, place->array, place->index,
                            name, part, TDI_F32_TEXT(value), expected);
    return td_error_set("%s: %s%s is %s; expected %s", place->call, name, part, TDI_F32_TEXT(value),
                        expected);
}

bool tdi_check_array(const tdi_Place *place, const void *array, int count) {
    if (count < 0)
        return td_error_set("%s: count is %d; expected 0 or more", place->call, count);
    if (count > 0 && !array)
        return td_error_set("%s: %s is null; expected %d of them", place->call, place->array, count);
    return true;
}
