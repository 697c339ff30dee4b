#include "base/platform/cgroup.h"

#include "base/platform/system.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// Null if the file is missing, which is ordinary here and so leaves no message.
static char *read_text(const char *folder, const char *name) {
    char path[TDI_MAX_PATH];
    FILE *file = tdi_path_format(path, "%s/%s", folder, name) ? tdi_system_open(path, false) : NULL;
    if (!file)
        return NULL;
    char *text = tdi_stream_read(file, NULL);
    fclose(file);
    return text;
}

// Ends the text at `*cursor` before the next separator and moves past it. Gives "" at the end.
static char *take(char **cursor, char separator) {
    char *start = *cursor, *end = strchr(start, separator);
    *cursor = end ? end + 1 : start + strlen(start);
    if (end)
        *end = 0;
    return start;
}

static bool lists_cpu(char *names) {
    while (*names)
        if (strcmp(take(&names, ','), "cpu") == 0)
            return true;
    return false;
}

// The kernel writes a space in a mount's path as \040.
static char *unescape(char *path) {
    char *to = path;
    for (const char *from = path; *from; to++) {
        bool escaped = from[0] == '\\' && strspn(from + 1, "01234567") >= 3;
        *to = escaped ? (char)((from[1] - '0') * 64 + (from[2] - '0') * 8 + (from[3] - '0')) : from[0];
        from += escaped ? 4 : 1;
    }
    *to = 0;
    return path;
}

// The number in a file's `index`th word, or 0, as for "max".
static long long read_number(const char *folder, const char *name, int index) {
    char *text = read_text(folder, name), *cursor = text;
    if (!text)
        return 0;
    for (int i = 0; i < index; i++)
        take(&cursor, ' ');
    long long number = strtoll(cursor, NULL, 10);
    free(text);
    return number;
}

static int group_quota(const char *folder, bool version2) {
    long long quota = read_number(folder, version2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    long long period = read_number(folder, version2 ? "cpu.max" : "cpu.cfs_period_us", version2 ? 1 : 0);
    if (quota <= 0 || period <= 0)
        return 0;
    long long cores = (quota - 1) / period + 1;
    return cores < INT_MAX ? (int)cores : INT_MAX;
}

static int tighter(int a, int b) {
    return a == 0 || (b != 0 && b < a) ? b : a;
}

// A mount shows the hierarchy from `mount_root` down. A group outside that is taken to be the mount's top.
static int ancestry_quota(const char *root, const char *mount_point, const char *mount_root,
                          const char *group, bool version2) {
    size_t hidden = strcmp(mount_root, "/") == 0 ? 0 : strlen(mount_root);
    bool inside = strncmp(group, mount_root, hidden) == 0 && group[hidden] == '/' && !strstr(group, "/..");
    char folder[TDI_MAX_PATH];
    if (!tdi_path_format(folder, "%s%s%s", root, mount_point, inside ? group + hidden : ""))
        return 0;
    char *below_top = folder + strlen(root) + strlen(mount_point);
    int quota = group_quota(folder, version2);
    for (char *slash; (slash = strrchr(below_top, '/'));) {
        *slash = 0;
        quota = tighter(quota, group_quota(folder, version2));
    }
    return quota;
}

// Lines are "ID PARENT DEVICE ROOT POINT OPTIONS... - TYPE SOURCE OPTIONS".
static int mounts_quota(const char *root, char *mounts, const char *group1, const char *group2) {
    int quota = 0;
    while (*mounts) {
        char *line = take(&mounts, '\n'), *tail = strstr(line, " - ");
        if (!tail)
            continue;
        *tail = 0;
        tail += 3;
        for (int i = 0; i < 3; i++)
            take(&line, ' ');
        const char *mount_root = unescape(take(&line, ' '));
        const char *mount_point = unescape(take(&line, ' '));
        const char *type = take(&tail, ' ');
        take(&tail, ' ');
        if (group2 && strcmp(type, "cgroup2") == 0)
            quota = tighter(quota, ancestry_quota(root, mount_point, mount_root, group2, true));
        if (group1 && strcmp(type, "cgroup") == 0 && lists_cpu(tail))
            quota = tighter(quota, ancestry_quota(root, mount_point, mount_root, group1, false));
    }
    return quota;
}

int tdi_cgroup_quota(const char *root) {
    char *groups = read_text(root, "proc/self/cgroup");
    char *mounts = read_text(root, "proc/self/mountinfo");
    const char *group1 = NULL, *group2 = NULL;
    // Lines are "ID:CONTROLLERS:GROUP", with no controllers for version 2.
    for (char *cursor = groups; cursor && *cursor;) {
        char *line = take(&cursor, '\n');
        take(&line, ':');
        char *controllers = take(&line, ':');
        if (!*controllers)
            group2 = line;
        else if (lists_cpu(controllers))
            group1 = line;
    }
    int quota = mounts ? mounts_quota(root, mounts, group1, group2) : 0;
    free(groups);
    free(mounts);
    return quota;
}
