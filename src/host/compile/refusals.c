#include "host/compile/refusals.h"

#include <stdio.h>
#include <string.h>

#define MATHS "whose last bits differ between C libraries"
#define RANDOM "whose numbers are not part of the world"

typedef struct Refusal {
    const char *names; // divided by spaces
    bool is_maths;     // it has a form for each floating type
    const char *reason, *instead;
} Refusal;

static const Refusal refusals[] = {
    {"sin", true, MATHS, "td_sin() or td_sinf()"},
    {"cos", true, MATHS, "td_cos() or td_cosf()"},
    {"sincos", true, MATHS, "td_sincosf(), or td_sin() and td_cos()"},
    {"tan", true, MATHS, "td_tan() or td_tanf()"},
    {"asin", true, MATHS, "td_asin() or td_asinf()"},
    {"acos", true, MATHS, "td_acos() or td_acosf()"},
    {"atan", true, MATHS, "td_atan() or td_atanf()"},
    {"atan2", true, MATHS, "td_atan2() or td_atan2f()"},
    {"exp expm1", true, MATHS, "td_exp() or td_expf()"},
    {"log log2 log10 log1p", true, MATHS, "td_ln() or td_lnf()"},
    {"pow cbrt exp2 exp10 pow10", true, MATHS, "td_pow() or td_powf()"},
    {"hypot cabs", true, MATHS, "td_vec2_length() or sqrt()"},
    {"sinh cosh tanh asinh acosh atanh erf erfc tgamma lgamma gamma j0 j1 jn y0 y1 yn sinpi cospi tanpi "
     "asinpi "
     "acospi atanpi atan2pi exp2m1 exp10m1 log2p1 log10p1 logp1 carg cexp clog clog10 cpow csqrt csin ccos "
     "ctan "
     "casin cacos catan csinh ccosh ctanh casinh cacosh catanh",
     true, MATHS, "a formula made of the functions of <tandem/maths.h>"},
    {"rand srand random srandom initstate setstate drand48 erand48 lrand48 nrand48 mrand48 jrand48 srand48 "
     "seed48 lcong48 arc4random arc4random_buf arc4random_uniform getrandom getentropy",
     false, RANDOM, "td_random_for() and the draws of <tandem/random.h>"},
    {"qsort heapsort", false, "whose order of equal elements differs between C libraries", "td_sort()"},
    {"time clock clock_gettime gettimeofday timespec_get times ftime getrusage", false,
     "which reads a real clock", "td_tick() or td_clock_time()"},
};

static bool is_among(const char *word, const char *words) {
    size_t length = strlen(word);
    for (const char *at = words; length > 0 && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

static void cut_suffix(char *name, const char *suffix) {
    size_t length = strlen(name), cut = strlen(suffix);
    if (length > cut && strcmp(name + length - cut, suffix) == 0)
        name[length - cut] = '\0';
}

static bool matches(const Refusal *refusal, const char *name) {
    static const char *const maths_suffixes[] = {"", "f", "l", "f32", "f64", "f128", "f32x", "f64x", NULL};
    static const char *const other_suffixes[] = {"", "64", "_s", NULL};
    for (const char *const *suffix = refusal->is_maths ? maths_suffixes : other_suffixes; *suffix; suffix++) {
        char stem[64];
        snprintf(stem, sizeof stem, "%s", name);
        cut_suffix(stem, "_r");
        cut_suffix(stem, *suffix);
        if (is_among(stem, refusal->names))
            return true;
    }
    return false;
}

bool tdi_refusal_describe(const char *symbol, tdi_TextBuilder *out) {
    // glibc also has forms such as __expf_finite, and for vectors _ZGVbN4v_expf.
    char name[64];
    snprintf(name, sizeof name, "%s",
             strncmp(symbol, "_ZGV", 4) == 0 ? strrchr(symbol, '_') + 1 : symbol + strspn(symbol, "_"));
    cut_suffix(name, "_finite");
    for (int i = 0; i < TD_COUNT(refusals); i++)
        if (matches(&refusals[i], name)) {
            tdi_text_printf(out, "%s(), %s; use %s", name, refusals[i].reason, refusals[i].instead);
            return true;
        }
    return false;
}

void tdi_refusal_flags(tdi_TextBuilder *out) {
    for (int i = 0; i < TD_COUNT(refusals); i++)
        for (const char *name = refusals[i].names; refusals[i].is_maths && *name; name += *name == ' ') {
            int length = (int)strcspn(name, " ");
            tdi_text_printf(out, " -fno-builtin-%.*s -fno-builtin-%.*sf -fno-builtin-%.*sl", length, name,
                            length, name, length, name);
            name += length;
        }
}
