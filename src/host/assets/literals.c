#include "host/assets/literals.h"

#include "host/script/rewrite/lexer.h"
#include "tandem/assets.h"

#include <string.h>

#define SPACE " \t\n\r\v\f"

typedef struct Text {
    char bytes[TD_MAX_ASSET_PATH];
    size_t length;
    bool is_unfit;
} Text;

static void add(Text *text, const char *bytes, size_t count) {
    text->is_unfit |= text->length + count >= sizeof text->bytes || memchr(bytes, 0, count);
    if (text->is_unfit)
        return;
    memcpy(text->bytes + text->length, bytes, count);
    text->length += count;
}

static void hand_over(Text *text, tdi_Literal literal, tdi_LiteralVisitor *visit, void *user) {
    text->bytes[text->length] = 0;
    literal.text = text->bytes;
    if (!text->is_unfit)
        visit(&literal, user);
}

static uint32_t take_digits(const char **at, int base, int most) {
    static const char digits[] = "0123456789abcdef";
    uint32_t value = 0;
    for (const char *digit; most-- > 0 && **at >= '0' && (digit = memchr(digits, **at | 0x20, base)); ++*at)
        value = value * base + (uint32_t)(digit - digits);
    return value;
}

// Starts after the backslash, and returns what follows the escape.
static const char *add_escape(Text *text, const char *at, bool is_lua) {
    static const char names[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
    char bytes[4], first = *at++;
    if (first == 'u' || first == 'U') {
        at += is_lua;
        uint32_t character = take_digits(&at, 16, is_lua ? TD_MAX_ASSET_PATH : first == 'u' ? 4 : 8);
        add(text, bytes, (size_t)tdi_utf8_encode(character, bytes));
        return at + is_lua;
    }
    if (is_lua ? first == 'z' : first == '\n')
        return is_lua ? at + strspn(at, SPACE) : at;
    if (first == 'x') {
        bytes[0] = (char)take_digits(&at, 16, 2);
    } else if (first >= '0' && first <= (is_lua ? '9' : '7')) {
        at--;
        bytes[0] = (char)take_digits(&at, is_lua ? 10 : 8, 3);
    } else {
        const char *name = strchr(names, first);
        bytes[0] = name ? meanings[name - names] : first;
    }
    add(text, bytes, 1);
    return at;
}

// Starts at the opening quote, and returns what follows the closing one.
static const char *add_quoted(Text *text, const char *at, bool is_lua) {
    char quote = *at++;
    while (*at && *at != quote && *at != '\n') {
        if (*at == '\\' && at[1])
            at = add_escape(text, at + 1, is_lua);
        else
            add(text, at++, 1);
    }
    return at + (*at == quote);
}

bool tdi_lua_literals(const char *source, tdi_LiteralVisitor *visit, void *user) {
    tdi_LuaTokens tokens = {.allocator = td_system_allocator()};
    bool ok = tdi_lua_lex(source, (int)strlen(source), &tokens);
    for (int i = 0; ok && i < tokens.count; i++) {
        const tdi_LuaToken *token = &tokens.items[i];
        if (token->kind != TDI_TOKEN_STRING)
            continue;
        const char *start = source + token->start;
        Text text;
        text.length = text.is_unfit = 0;
        if (*start == '[') {
            size_t bracket = 2 + strspn(start + 1, "="), skipped = bracket + (start[bracket] == '\n');
            add(&text, start + skipped, (size_t)(token->end - token->start) - skipped - bracket);
        } else {
            add_quoted(&text, start, true);
        }
        bool is_piece = token[1].kind == TDI_TOKEN_CONCAT || (i > 0 && token[-1].kind == TDI_TOKEN_CONCAT);
        hand_over(&text, (tdi_Literal){.line = token->line, .is_piece = is_piece}, visit, user);
    }
    tdi_lua_tokens_free(&tokens);
    return ok;
}

static const char *skip_c_space(const char *at) {
    for (;;) {
        at += strspn(at, SPACE);
        if (at[0] == '\\' && at[1] == '\n') {
            at += 2;
        } else if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\n");
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

static bool is_include(const char *at) {
    return *at == '#' && strncmp(at + 1 + strspn(at + 1, " \t"), "include", strlen("include")) == 0;
}

static bool is_capital(char letter) {
    return letter >= 'A' && letter <= 'Z';
}

bool tdi_c_literals(const char *source, tdi_LiteralVisitor *visit, void *user) {
    const char *counted = source;
    int line = 1;
    char before = 0;
    for (const char *at = skip_c_space(source); *at; at = skip_c_space(at)) {
        Text text;
        text.length = text.is_unfit = 0;
        if (*at == '"') {
            for (; counted < at; counted++)
                line += *counted == '\n';
            while (*at == '"')
                at = skip_c_space(add_quoted(&text, at, false));
            // A macro beside it may stand for more of the text.
            hand_over(&text, (tdi_Literal){.line = line, .is_piece = is_capital(before) || is_capital(*at)},
                      visit, user);
        } else {
            before = *at;
            at = *at == '\''      ? add_quoted(&text, at, false)
                 : is_include(at) ? at + strcspn(at, "\n")
                                  : at + 1;
        }
    }
    return true;
}
