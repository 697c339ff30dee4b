#include "host/console/words.h"

#include <stdio.h>
#include <string.h>

#define SPACE " \t\r\n"
#define LONGEST_QUOTED 40

void tdi_skip_space(const char **at) {
    *at += strspn(*at, SPACE);
}

size_t tdi_name_length(const char *text) {
    return strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
}

static void take(const char **at, size_t length, char word[TDI_WORD_SIZE]) {
    size_t kept = tdi_utf8_valid_length(*at, length < TDI_WORD_SIZE ? length : TDI_WORD_SIZE - 1);
    memcpy(word, *at, kept);
    word[kept] = '\0';
    *at += length;
}

void tdi_take_name(const char **at, char name[TDI_WORD_SIZE]) {
    size_t prefix = strncmp(*at, "td.", 3) == 0 && (*at)[3] >= 'A' && (*at)[3] <= 'Z' ? 3 : 0;
    take(at, prefix + tdi_name_length(*at + prefix), name);
}

void tdi_take_word(const char **at, char word[TDI_WORD_SIZE]) {
    tdi_skip_space(at);
    take(at, strcspn(*at, SPACE), word);
}

bool tdi_accept_mark(const char **at, char mark) {
    tdi_skip_space(at);
    if (**at != mark)
        return false;
    ++*at;
    return true;
}

bool tdi_accept_word(const char **at, const char *word) {
    tdi_skip_space(at);
    size_t length = strlen(word);
    if (strcspn(*at, SPACE) != length || memcmp(*at, word, length) != 0)
        return false;
    *at += length;
    return true;
}

bool tdi_at_end(const char **at) {
    tdi_skip_space(at);
    return !**at;
}

bool tdi_expected(const char *at, const char *what) {
    if (tdi_at_end(&at))
        return td_error_set("the line ends; expected %s", what);
    size_t length = strcspn(at, at[0] >= '0' && at[0] <= '9' ? SPACE ",]" : SPACE);
    length = tdi_utf8_valid_length(at, length < LONGEST_QUOTED ? length : LONGEST_QUOTED);
    return td_error_set("found '%.*s'; expected %s", (int)length, at, what);
}

bool tdi_expect_end(const char *at) {
    return tdi_at_end(&at) || tdi_expected(at, "the end of the line");
}

bool tdi_take_whole(const char **at, const char *what, int64_t least, int64_t most, int64_t *number) {
    tdi_skip_space(at);
    const char *end = *at;
    if (tdi_parse_i64(&end, number) && *end != '.' && !tdi_name_length(end) && *number >= least &&
        *number <= most) {
        *at = end;
        return true;
    }
    tdi_expected(*at, what);
    return td_error_set("%s, %lld to %lld", td_error(), (long long)least, (long long)most);
}

bool tdi_take_number(const char **at, const char *what, double *number) {
    tdi_skip_space(at);
    const char *end = *at;
    if (!tdi_parse_f64(&end, number) || tdi_name_length(end))
        return tdi_expected(*at, what);
    *at = end;
    return true;
}

bool tdi_take_rest(const char *at, const char *what, tdi_TextBuilder *rest) {
    if (tdi_at_end(&at))
        return tdi_expected(at, what);
    size_t length = strlen(at);
    while (strchr(SPACE, at[length - 1]))
        length--;
    size_t quote = length > 2 && at[0] == '"' && at[length - 1] == '"';
    tdi_text_append_n(rest, at + quote, length - 2 * quote);
    return !rest->failed;
}

size_t tdi_value_length(const char *text) {
    const char *at = text;
    bool quoted = false;
    for (int depth = 0; *at; at++) {
        if (quoted && *at == '\\' && at[1])
            at++;
        else if (quoted || *at == '"')
            quoted ^= *at == '"';
        else if (depth == 0 && strchr(SPACE ",]}>", *at))
            break;
        else
            depth += (strchr("[{<", *at) != NULL) - (strchr("]}>", *at) != NULL);
    }
    return (size_t)(at - text);
}

int tdi_plain_character_size(const char *text, size_t length) {
    uint32_t code = 0;
    int size = tdi_utf8_decode(text, length, &code);
    return (code < ' ' && code != '\t') || (code >= 0x7f && code < 0xa0) ? 0 : size;
}

bool tdi_is_plain_text(const char *text, size_t length) {
    for (int size; length > 0; text += size, length -= size)
        if (!(size = tdi_plain_character_size(text, length)))
            return false;
    return true;
}
