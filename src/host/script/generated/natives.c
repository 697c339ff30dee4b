#include "host/script/vm/natives.h"
#include "tandem/maths.h"

TDI_NATIVES(generated) = {
    TDI_NATIVE(double, td_sin, double),
    TDI_NATIVE(double, td_cos, double),
    TDI_NATIVE(double, td_tan, double),
    TDI_NATIVE(double, td_asin, double),
    TDI_NATIVE(double, td_acos, double),
    TDI_NATIVE(double, td_atan, double),
    TDI_NATIVE(double, td_exp, double),
    TDI_NATIVE(double, td_ln, double),
    TDI_NATIVE(double, td_atan2, double, double),
    TDI_NATIVE(double, td_pow, double, double),
    {0},
};
