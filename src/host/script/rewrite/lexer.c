#include "host/script/rewrite/lexer.h"

#include <stdio.h>
#include <string.h>

#define NO_MORE (-1)

typedef struct Lexer {
    const char *source;
    int size, at, line;
    tdi_LuaToken token;
    tdi_LuaTokens *tokens;
} Lexer;

static const char *const spellings[] = {
    "and",   "break", "do",  "else", "elseif", "end",    "false",  "for",  "function", "if",
    "in",    "local", "nil", "not",  "or",     "repeat", "return", "then", "true",     "until",
    "while", "..",    "...", "==",   "~=",     "<=",     ">=",     "::",
};

const char *tdi_lua_token_spelling(int kind) {
    return spellings[kind - TDI_TOKEN_AND];
}

static int peek(const Lexer *lexer, int ahead) {
    return lexer->at + ahead < lexer->size ? (unsigned char)lexer->source[lexer->at + ahead] : NO_MORE;
}

static bool is_newline(int c) {
    return c == '\n' || c == '\r';
}

static bool is_space(int c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static bool is_digit(int c) {
    return c >= '0' && c <= '9';
}

static bool is_name_part(int c) {
    return is_digit(c) || c == '_' || c >= 128 || ((c | 32) >= 'a' && (c | 32) <= 'z');
}

// 99 for what is not a digit in any base.
static int digit_value(int c) {
    if (is_digit(c))
        return c - '0';
    return (c | 32) >= 'a' && (c | 32) <= 'f' ? (c | 32) - 'a' + 10 : 99;
}

TD_PRINTF(3) static int mistake(Lexer *lexer, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(lexer->tokens->mistake, sizeof lexer->tokens->mistake, format, arguments);
    va_end(arguments);
    lexer->token.line = line;
    return TDI_TOKEN_MISTAKE;
}

static void skip_character(Lexer *lexer) {
    int first = peek(lexer, 0);
    lexer->at++;
    if (!is_newline(first))
        return;
    if (is_newline(peek(lexer, 0)) && peek(lexer, 0) != first)
        lexer->at++;
    lexer->line++;
}

static void skip_to_newline(Lexer *lexer) {
    while (peek(lexer, 0) != NO_MORE && !is_newline(peek(lexer, 0)))
        lexer->at++;
}

// The number of '=' in a long bracket such as [==[ that starts here, or -1.
static int bracket_level(const Lexer *lexer, int bracket) {
    if (peek(lexer, 0) != bracket)
        return -1;
    int level = 0;
    while (peek(lexer, level + 1) == '=')
        level++;
    return peek(lexer, level + 1) == bracket ? level : -1;
}

static int read_long_text(Lexer *lexer, int level, const char *what) {
    int line = lexer->line;
    lexer->at += level + 2;
    while (bracket_level(lexer, ']') != level) {
        if (peek(lexer, 0) == NO_MORE)
            return mistake(lexer, line, "unfinished long %s", what);
        skip_character(lexer);
    }
    lexer->at += level + 2;
    return TDI_TOKEN_STRING;
}

static bool skip_unicode_escape(Lexer *lexer) {
    if (peek(lexer, 0) != '{' || digit_value(peek(lexer, 1)) > 15)
        return false;
    int code = 0;
    for (lexer->at++; digit_value(peek(lexer, 0)) < 16 && code < 0x110000; lexer->at++)
        code = code * 16 + digit_value(peek(lexer, 0));
    if (peek(lexer, 0) != '}' || code >= 0x110000 || (code >= 0xd800 && code < 0xe000))
        return false;
    lexer->at++;
    return true;
}

// Starts after the backslash.
static bool skip_escape(Lexer *lexer) {
    int c = peek(lexer, 0);
    if (c == NO_MORE)
        return true;
    if (is_digit(c)) {
        int code = 0;
        for (int i = 0; i < 3 && is_digit(peek(lexer, 0)); i++, lexer->at++)
            code = code * 10 + peek(lexer, 0) - '0';
        return code < 256;
    }
    skip_character(lexer);
    if (c == 'x') {
        if (digit_value(peek(lexer, 0)) > 15 || digit_value(peek(lexer, 1)) > 15)
            return false;
        lexer->at += 2;
        return true;
    }
    if (c == 'u')
        return skip_unicode_escape(lexer);
    while (c == 'z' && is_space(peek(lexer, 0)))
        skip_character(lexer);
    return c != 0 && strchr("abfnrtvz\\\"'\n\r", c);
}

static int read_string(Lexer *lexer) {
    int quote = peek(lexer, 0);
    lexer->at++;
    for (int c; (c = peek(lexer, 0)) != quote;) {
        if (c == NO_MORE || is_newline(c))
            return mistake(lexer, lexer->line, "unfinished string: the closing %c is missing", quote);
        int start = lexer->at++;
        if (c == '\\' && !skip_escape(lexer))
            return mistake(lexer, lexer->line,
                           "invalid escape sequence '%.*s'; a backslash is written '\\\\'",
                           lexer->at - start < 16 ? lexer->at - start : 16, lexer->source + start);
    }
    lexer->at++;
    return TDI_TOKEN_STRING;
}

// The length of the longest number that starts the text, or 0.
static int measure_number(const char *text, int length, int *whole) {
    int marker = length > 1 && text[0] == '0' ? text[1] | 32 : 0;
    int base = marker == 'x' ? 16 : marker == 'b' ? 2 : 10;
    int at = base == 10 ? 0 : 2, digits = 0, significant = 0;
    int64_t value = 0;
    bool has_point = false;
    for (; at < length; at++) {
        if (text[at] == '.' && !has_point && base != 2) {
            has_point = true;
            continue;
        }
        if (digit_value(text[at]) >= base)
            break;
        if (value <= INT32_MAX)
            value = value * base + digit_value(text[at]);
        digits++;
        significant += value != 0;
    }
    if (digits == 0 || (base == 2 && significant > 64))
        return 0;
    if (base == 2 || at == length || (text[at] | 32) != (base == 16 ? 'p' : 'e')) {
        *whole = has_point || value > INT32_MAX ? -1 : (int)value;
        return at;
    }
    at += at + 1 < length && (text[at + 1] == '+' || text[at + 1] == '-') ? 2 : 1;
    int exponent = 0, first = at;
    for (; at < length && is_digit(text[at]); at++)
        if ((exponent = exponent * 10 + text[at] - '0') >= 1 << 20)
            return 0;
    return at > first ? at : 0;
}

static int read_number(Lexer *lexer) {
    const char *text = lexer->source + lexer->at;
    int exponent = peek(lexer, 0) == '0' && (peek(lexer, 1) | 32) == 'x' ? 'p' : 'e';
    int length = 1;
    for (int c; is_name_part(c = peek(lexer, length)) || c == '.' ||
                ((c == '+' || c == '-') && (text[length - 1] | 32) == exponent);)
        length++;
    lexer->at += length;
    int valid = measure_number(text, length, &lexer->token.whole), shown = length < 40 ? length : 40;
    if (valid == length)
        return TDI_TOKEN_NUMBER;
    int suffix = length - valid, last = text[length - 1] | 32, first = text[valid] | 32;
    if (valid && suffix == 1 && last == 'i')
        return mistake(lexer, lexer->line, "imaginary numbers such as '%.*s' are not available", shown, text);
    if (valid && (suffix == 2 || suffix == 3) && (first == 'l' || first == 'u') &&
        (text[valid + 1] | 32) == 'l')
        return mistake(lexer, lexer->line,
                       "64-bit integers such as '%.*s' are not available; plain numbers are exact up to 2^53",
                       shown, text);
    return mistake(lexer, lexer->line, "malformed number '%.*s'", shown, text);
}

static int read_name(Lexer *lexer) {
    const char *text = lexer->source + lexer->at;
    int length = 1;
    while (is_name_part(peek(lexer, length)))
        length++;
    lexer->at += length;
    for (int kind = TDI_TOKEN_AND; kind <= TDI_TOKEN_WHILE; kind++) {
        const char *word = tdi_lua_token_spelling(kind);
        if (word[0] == text[0] && strncmp(word, text, (size_t)length) == 0 && word[length] == '\0')
            return kind;
    }
    return TDI_TOKEN_NAME;
}

static int read_symbol(Lexer *lexer) {
    int first = peek(lexer, 0), second = peek(lexer, 1);
    if (first == '.' && second == '.' && peek(lexer, 2) == '.') {
        lexer->at += 3;
        return TDI_TOKEN_DOTS;
    }
    if (second == '.' || second == '=' || second == ':')
        for (int kind = TDI_TOKEN_CONCAT; kind <= TDI_TOKEN_LABEL; kind++)
            if (tdi_lua_token_spelling(kind)[0] == first && tdi_lua_token_spelling(kind)[1] == second) {
                lexer->at += 2;
                return kind;
            }
    lexer->at++;
    return first;
}

// False if a long comment does not end.
static bool skip_space_and_comments(Lexer *lexer) {
    for (;;) {
        while (is_space(peek(lexer, 0)))
            skip_character(lexer);
        if (peek(lexer, 0) != '-' || peek(lexer, 1) != '-')
            return true;
        lexer->at += 2;
        int level = bracket_level(lexer, '[');
        if (level < 0)
            skip_to_newline(lexer);
        else if (read_long_text(lexer, level, "comment") == TDI_TOKEN_MISTAKE)
            return false;
    }
}

static int read_token(Lexer *lexer) {
    if (!skip_space_and_comments(lexer))
        return TDI_TOKEN_MISTAKE;
    lexer->token = (tdi_LuaToken){.start = lexer->at, .line = lexer->line, .whole = -1};
    int c = peek(lexer, 0), level = bracket_level(lexer, '[');
    if (c == NO_MORE)
        return TDI_TOKEN_END_OF_FILE;
    if (is_digit(c) || (c == '.' && is_digit(peek(lexer, 1))))
        return read_number(lexer);
    if (is_name_part(c))
        return read_name(lexer);
    if (c == '"' || c == '\'')
        return read_string(lexer);
    if (level >= 0)
        return read_long_text(lexer, level, "string");
    if (c == '[' && peek(lexer, 1) == '=')
        return mistake(lexer, lexer->line, "invalid long string delimiter: '[' expected after '[='");
    if (c == '\033' && lexer->tokens->count == 0)
        return mistake(lexer, lexer->line, "this is bytecode, and only Lua source can be loaded");
    if (c < ' ' || c == 127)
        return mistake(lexer, lexer->line, "unexpected control character %d; the file must be UTF-8 text", c);
    return read_symbol(lexer);
}

static bool push(tdi_LuaTokens *tokens, tdi_LuaToken token, int expected) {
    if (tokens->count == tokens->capacity) {
        tdi_LuaTokens old = *tokens;
        int capacity = old.capacity ? old.capacity + old.capacity / 2 : expected;
        tdi_LuaToken *items =
            td_allocate(old.allocator, (size_t)capacity * sizeof token, _Alignof(tdi_LuaToken));
        if (!items)
            return false;
        if (old.count)
            memcpy(items, old.items, (size_t)old.count * sizeof token);
        tdi_lua_tokens_free(&old);
        tokens->items = items;
        tokens->capacity = capacity;
    }
    tokens->items[tokens->count++] = token;
    return true;
}

bool tdi_lua_lex(const char *source, int size, tdi_LuaTokens *tokens) {
    Lexer lexer = {.source = source, .size = size, .line = 1, .tokens = tokens};
    if (size >= 3 && memcmp(source, "\xef\xbb\xbf", 3) == 0)
        lexer.at = 3;
    if (peek(&lexer, 0) == '#')
        skip_to_newline(&lexer);
    do {
        int kind = read_token(&lexer);
        lexer.token.kind = kind;
        lexer.token.end = lexer.at;
        lexer.token.end_line = lexer.line;
        if (!push(tokens, lexer.token, size / 3 + 16))
            return false;
    } while (lexer.token.kind < TDI_TOKEN_END_OF_FILE);
    return true;
}

void tdi_lua_tokens_free(tdi_LuaTokens *tokens) {
    td_release(tokens->allocator, tokens->items, (size_t)tokens->capacity * sizeof(tdi_LuaToken),
               _Alignof(tdi_LuaToken));
    tokens->items = NULL;
    tokens->count = tokens->capacity = 0;
}
