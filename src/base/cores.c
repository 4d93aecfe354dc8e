#include "base/cores.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool read_line(const char *path, const char *prefix, char *line, int size)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool found = false;
    while (!found && fgets(line, size, file))
        found = strncmp(line, prefix, strlen(prefix)) == 0;
    fclose(file);
    line[found ? strcspn(line, "\n") : 0] = '\0';
    return found;
}

/* No quota is spelt "max" or -1, which read as numbers below 1. */
static long cores_in_quota(const char *quota_text, const char *period_text)
{
    const long quota = strtol(quota_text, nullptr, 10), period = strtol(period_text, nullptr, 10);
    return quota > 0 && period > 0 ? (quota + period - 1) / period : LONG_MAX;
}

/* The tightest quota from the process's own group up to the root. */
static long cgroup_v2_cores(void)
{
    char line[PATH_MAX], path[PATH_MAX + 32], limit[64];
    long cores = LONG_MAX;
    if (!read_line("/proc/self/cgroup", "0::", line, sizeof line))
        return cores;
    char *group = line + strlen("0::");
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        snprintf(path, sizeof path, "/sys/fs/cgroup%s/cpu.max", group);
        if (read_line(path, "", limit, sizeof limit)) {
            const long allowed = cores_in_quota(limit, limit + strcspn(limit, " "));
            cores = allowed < cores ? allowed : cores;
        }
    }
    return cores;
}

static long cgroup_cores(void)
{
    char quota[64], period[64];
    if (read_line("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "", quota, sizeof quota) &&
        read_line("/sys/fs/cgroup/cpu/cpu.cfs_period_us", "", period, sizeof period))
        return cores_in_quota(quota, period);
    return cgroup_v2_cores();
}

uint32_t cores_available(void)
{
    cpu_set_t mask;
    const long allowed = sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : 1;
    const long paid_for = cgroup_cores();
    return (uint32_t)(paid_for < allowed ? paid_for : allowed);
}
