#include "rt/resident.h"

bool resident_is_empty(void) {
  return true;
}
void resident_sync(const struct ranges *ranges, bool writes) {
  (void)ranges, (void)writes;
}
void resident_sync_launch(const struct launch *launch) {
  (void)launch;
}
void resident_release(const struct ranges *kept) {
  (void)kept;
}
void resident_discard(const struct ranges *ranges) {
  (void)ranges;
}
bool resident_move(int64_t to, int64_t from, int64_t size) {
  return (void)to, (void)from, (void)size, false;
}
bool resident_fill(int64_t to, int byte, int64_t size) {
  return (void)to, (void)byte, (void)size, false;
}
void resident_forget(void) {}
