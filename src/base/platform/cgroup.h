// The processor quota of a Linux container. It only reads files, so that it can be tested anywhere.
#pragma once

// The least quota of the process's control groups and their ancestors, version 1 or 2, in cores rounded up;
// 0 if there is none. Every path that it reads is put under `root`, which is "" for the real system.
int tdi_cgroup_quota(const char *root);
