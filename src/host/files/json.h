// Reading JSON, with messages that name the file, the line and the path of a value.
#pragma once

#include "tandem/core.h"

#include <jansson.h>

typedef struct tdi_JsonFile {
    const char *name;
    char *text;
    json_t *root;
} tdi_JsonFile;

// A value and its place. Jansson keeps no places, so each step down the tree is also taken in the text.
typedef struct tdi_Json {
    const tdi_JsonFile *file;
    json_t *value;     // null for a member that is absent
    const char *key;   // in an object
    const char *start; // in the text; an absent member has its parent's
    char path[160];    // such as "c.sim[0]"; empty for the root
} tdi_Json;

// `name` must outlive the file. Close the file also after a failure.
bool tdi_json_open(tdi_JsonFile *file, const char *name);
bool tdi_json_open_text(tdi_JsonFile *file, const char *name, const char *text);
bool tdi_json_open_bytes(tdi_JsonFile *file, const char *name, const void *bytes, size_t size);
void tdi_json_close(tdi_JsonFile *file);

tdi_Json tdi_json_root(const tdi_JsonFile *file);
tdi_Json tdi_json_member(const tdi_Json *object, const char *key);

// The members of an object or the elements of an array, in the file's order.
int tdi_json_count(const tdi_Json *json);
tdi_Json tdi_json_child(const tdi_Json *json, int index);

// For where a list of one may be written without its brackets. An absent value has no items.
int tdi_json_item_count(const tdi_Json *json);
tdi_Json tdi_json_item(const tdi_Json *json, int index);

// Puts "FILE:LINE: PATH: " before this thread's message, and returns false.
bool tdi_json_blame(const tdi_Json *json);

// Sets "FILE:LINE: PATH is VALUE; expected ...", and returns false.
bool tdi_json_expected(const tdi_Json *json, const char *format, ...) TD_PRINTF(2);

// These accept an absent value, and then leave `out` as it is.

// An object with no keys but those of `keys`, which ends with null.
bool tdi_json_object(const tdi_Json *json, const char *const *keys);
bool tdi_json_int(const tdi_Json *object, const char *key, int least, int most, int *out);
bool tdi_json_bool(const tdi_Json *object, const char *key, bool *out);
// Text that is not empty. It lasts as long as the file.
bool tdi_json_text(const tdi_Json *json, const char **out);

// Refuses a root whose "format" is above `newest`. Call it first, as a newer file may have unknown keys.
bool tdi_json_format(const tdi_Json *root, int newest);
