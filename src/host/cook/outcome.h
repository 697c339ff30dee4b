// What came of compiling one file, with all that the compiler asked of the outside. While each question still
// has the same answer, compiling again would give the same outcome.
#pragma once

#include "base/core/text.h"
#include "host/cook/arena.h"
#include "host/cook/rule.h"
#include "tandem/containers.h"

typedef enum tdi_Topic {
    TDI_ASK_SOURCE,        // the file's id, its contents and the rules that it may have
    TDI_ASK_READ,          // another file's path and contents, or why it cannot be read
    TDI_ASK_REFER,         // an id
    TDI_ASK_IF_PATH,       // an id, or 0
    TDI_ASK_MOVED,         // today's path, if only a move leads there, or 0
    TDI_ASK_SETTING,       // a value
    TDI_ASK_SETTING_PLACE, // and its line, which a warning may give
    TDI_ASK_PROFILE,
    TDI_ASK_TOOL,  // the contents of a file that an exporter reads, or 0
    TDI_ASK_TOOLS, // the same for all that a pattern matches
    TDI_TOPICS,
} tdi_Topic;

typedef struct tdi_Question {
    tdi_Topic topic;
    tdi_Mention mention; // of a setting, only the text
    uint64_t answer;     // a hash
} tdi_Question;

typedef struct tdi_Remark {
    const char *message;
    bool is_warning;
} tdi_Remark;

typedef struct tdi_Made {
    tdi_AssetEntry entry; // without its former paths
    uint64_t stored_hash, stored_size;
} tdi_Made;

typedef struct tdi_Outcome {
    td_Array questions, remarks, products; // of tdi_Question, tdi_Remark and tdi_Made
    bool has_failed;
} tdi_Outcome;

tdi_Outcome tdi_outcome(tdi_Arena *arena);
bool tdi_outcome_asks(const tdi_Outcome *outcome, tdi_Topic topic);

void tdi_outcome_write(const tdi_Outcome *outcome, tdi_TextBuilder *out);

// The bytes are copied. Null if they are not what was written.
tdi_Outcome *tdi_outcome_read(tdi_Arena *arena, const void *bytes, size_t size);
