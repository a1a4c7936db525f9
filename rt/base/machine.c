#include "rt/base/machine.h"

#include "rt/base/affinity.h"
#include "rt/base/numbers.h"
#include "rt/base/ranks.h"
#include "rt/base/threads.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The first line, or an empty string.
static void read_line(const char *directory, const char *name, char *line, int size) {
  char path[4096];
  FILE *file = NULL;
  if (snprintf(path, sizeof path, "%s/%s", directory, name) < (int)sizeof path)
    file = fopen(path, "re");
  if (!file || !fgets(line, size, file))
    line[0] = 0;
  if (file)
    fclose(file);
}

// The processors that one cgroup's quota is worth, rounded up.
static int64_t quota_of(const char *directory) {
  char line[64], *rest;
  read_line(directory, "cpu.max", line, sizeof line);
  int64_t quota = strtoll(line, &rest, 10), period = strtoll(rest, NULL, 10);
  if (!line[0]) {
    read_line(directory, "cpu.cfs_quota_us", line, sizeof line);
    quota = strtoll(line, NULL, 10);
    read_line(directory, "cpu.cfs_period_us", line, sizeof line);
    period = strtoll(line, NULL, 10);
  }
  return quota > 0 && period > 0 ? divide_up(quota, period) : THREADS_MAX;
}

// A line of /proc/self/cgroup is "0::/path" in version 2, and "4:cpu,cpuacct:/path" in version 1.
// The tightest quota on the way up counts.
static int64_t quota_along(char *line) {
  static const char root[] = "/sys/fs/cgroup";
  char *controllers = strchr(line, ':'), *path = controllers ? strchr(++controllers, ':') : NULL;
  if (!path || (controllers != path && !strstr(controllers, "cpu")))
    return THREADS_MAX;
  *path++ = 0;
  path[strcspn(path, "\n")] = 0;
  char directory[2048];
  snprintf(directory, sizeof directory, "%s/%s%s", root, controllers, path);
  int64_t least = THREADS_MAX;
  for (; strlen(directory) >= sizeof root; *strrchr(directory, '/') = 0)
    least = min64(least, quota_of(directory));
  return least;
}

int machine_threads(void) {
  int64_t threads = min64(affinity_count(), ranks_share_of_node());
  FILE *file = fopen("/proc/self/cgroup", "re");
  char line[1024];
  while (file && fgets(line, sizeof line, file))
    threads = min64(threads, ranks_share((int)quota_along(line)));
  if (file)
    fclose(file);
  return (int)max64(1, min64(threads, THREADS_MAX));
}

// glibc adds up the separate level 3 caches of some processors; sysfs has the one of this core.
struct cache machine_cache(int level) {
  char directory[] = "/sys/devices/system/cpu/cpu0/cache/index?", line[2048];
  directory[sizeof directory - 2] = (char)('0' + level);
  read_line(directory, "size", line, sizeof line);
  struct cache cache = {strtoll(line, NULL, 10) << 10, 0};
  if (cache.bytes <= 0)
    cache.bytes = sysconf(level == 2 ? _SC_LEVEL2_CACHE_SIZE : _SC_LEVEL3_CACHE_SIZE);
  if (cache.bytes <= 0)
    cache.bytes = level == 2 ? 1 << 19 : 1 << 25;
  read_line(directory, "shared_cpu_map", line, sizeof line);
  for (char *at = line; *at; at += *at != 0)
    cache.sharers += __builtin_popcount((unsigned)strtoll(at, &at, 16));
  if (!cache.sharers)
    cache.sharers = level == 2 ? 1 : USUAL_SHARERS;
  return cache;
}

int64_t machine_level2_share(struct cache cache, int threads, int64_t processors) {
  int64_t busy = min64((int64_t)threads * ranks_on_node(), processors);
  return cache.bytes / divide_up(busy * cache.sharers, processors);
}

int64_t machine_level3_share(struct cache cache, int threads) {
  return cache.bytes * min64(threads, cache.sharers) /
         min64((int64_t)threads * ranks_on_node(), cache.sharers);
}
