// Names as numbers. An id is a function of its text alone, so it is the same in every process and file.
#pragma once

#include "tandem/core.h"

/// 0 is the empty string. An id fits in 53 bits. Two texts can collide only if their lengths are equal (or
/// both 127 bytes or more), and then with a chance of 1 in 2^46.
typedef uint64_t td_StringId;

/// The longest literal that TD_ID takes, in bytes. td_id() has no limit.
#define TD_MAX_ID_LITERAL 64

/// The id of a string literal, worked out by the compiler. It may initialise a static, but C does not allow
/// it as a case label. It leaves no text in the program: see td_id_text().
#define TD_ID(literal) TDI_ID("" literal)

/// The id of a text, which is remembered for td_id_text(). If another text has the same id, that is logged
/// and left in td_error(), and the id is returned all the same. Null gives 0 and a message. Any thread.
TD_API td_StringId td_id(const char *text);
TD_API td_StringId td_id_n(const char *text, size_t length);

/// The id of a text, without remembering it or looking for a collision: for look-ups by untrusted names.
TD_API td_StringId td_id_hash(const char *text, size_t length);

/// The id of `id`'s text followed by `suffix`. The result does not depend on that text being known; if it
/// is, the whole is remembered.
TD_API td_StringId td_id_append(td_StringId id, const char *suffix);

/// The id of the two texts joined. If `second` is of 127 bytes or more, gives 0 and a message.
TD_API td_StringId td_id_join(td_StringId first, td_StringId second);

/// The text of an id, valid until the process ends, or null if the process has not seen it. For people to
/// read: rules must not depend on whether a text is known. Any thread.
TD_API const char *td_id_text(td_StringId id);

// The rest serves TD_ID. The top 7 bits are the length, up to 127. Below them are the bytes, read as the
// digits of a number in base TDI_ID_BASE, modulo a prime. The constants are the powers of that base.
#define TDI_ID_BITS 46
#define TDI_ID_PRIME ((UINT64_C(1) << TDI_ID_BITS) - 21)
#define TDI_ID_BASE UINT64_C(0x278dde6e5fd3)
#define TDI_ID_BYTE(s, i) \
    (uint64_t)(unsigned char)(s)[sizeof(s) > (i) + 1 ? sizeof(s) - 2 - (i) : sizeof(s) - 1]
#define TDI_ID_FOUR(s, i, a, b, c, d)                                                          \
    (TDI_ID_BYTE(s, i) * (a) + TDI_ID_BYTE(s, (i) + 1) * (b) + TDI_ID_BYTE(s, (i) + 2) * (c) + \
     TDI_ID_BYTE(s, (i) + 3) * (d))
#define TDI_ID_SUM(s)                                                                     \
    (TDI_ID_FOUR(s, 0, 0x000000000001, 0x278dde6e5fd3, 0x379332246c42, 0x0f1a4c7ab89a) +  \
     TDI_ID_FOUR(s, 4, 0x24b50786c85b, 0x2031946030bf, 0x2e8fabae3303, 0x302ba91010de) +  \
     TDI_ID_FOUR(s, 8, 0x08b82914a28a, 0x10069a029636, 0x19b3c2ff9b7d, 0x139fa1209bdc) +  \
     TDI_ID_FOUR(s, 12, 0x0764e7c1c195, 0x1754c96ecefa, 0x1b3cf7d1f4ac, 0x39db9dc8700f) + \
     TDI_ID_FOUR(s, 16, 0x3d0c50d1ed17, 0x17f0c5899d90, 0x3b8d08634da8, 0x05cabc7f485e) + \
     TDI_ID_FOUR(s, 20, 0x1a7137c720e5, 0x0d6b5480c6da, 0x09d51814a5e7, 0x0027c28c7787) + \
     TDI_ID_FOUR(s, 24, 0x3258f09bf533, 0x01c6a2f8dc3b, 0x23a81163ce6e, 0x0b3d0ad5c892) + \
     TDI_ID_FOUR(s, 28, 0x3e665d6d1dd2, 0x0452210bd751, 0x287486770969, 0x12237a3269b2) + \
     TDI_ID_FOUR(s, 32, 0x175c903a090c, 0x2668b98d0f8f, 0x208a186941a4, 0x1ead86ef2a1e) + \
     TDI_ID_FOUR(s, 36, 0x2211c2bfa233, 0x1e2cc97fb9be, 0x1cecdad3db88, 0x1526bd2daf42) + \
     TDI_ID_FOUR(s, 40, 0x1e9cc3f5f1d7, 0x250e47a0be8a, 0x1c98f14b6bbd, 0x3eb17a585886) + \
     TDI_ID_FOUR(s, 44, 0x10e471b04ece, 0x15465aeff98a, 0x1d5f962e877f, 0x072ff7422f3d) + \
     TDI_ID_FOUR(s, 48, 0x0992f12b6973, 0x074dffab8940, 0x0af30963015d, 0x13da859320f1) + \
     TDI_ID_FOUR(s, 52, 0x0de06f734418, 0x2f3dbf3cabad, 0x313834f597aa, 0x1577db35fd46) + \
     TDI_ID_FOUR(s, 56, 0x2f2763ddd72b, 0x391e7f17a23d, 0x0c135411f05b, 0x2a1d9b7d4733) + \
     TDI_ID_FOUR(s, 60, 0x055fdcfe9736, 0x060a5c9fc488, 0x314bcd9cd9e1, 0x28d839fb34ce))
#define TDI_ID_LENGTH(s)                                                                       \
    sizeof(struct {                                                                            \
        _Static_assert(sizeof(s) <= TD_MAX_ID_LITERAL + 1, "too long for TD_ID: use td_id()"); \
        char text[sizeof(s)];                                                                  \
    })
#define TDI_ID(s) ((td_StringId)(TDI_ID_LENGTH(s) - 1) << TDI_ID_BITS | TDI_ID_SUM(s) % TDI_ID_PRIME)
