#include "rt/api/start.h"

#include "rt/api/keepers.h"
#include "rt/api/leader.h"
#include "rt/base/affinity.h"
#include "rt/base/heap.h"
#include "rt/base/process.h"
#include "rt/base/settings.h"
#include "rt/base/signals.h"
#include "rt/base/threads.h"
#include "rt/choice/disable.h"
#include "rt/choice/names.h"
#include "rt/gpu/resident.h"
#include "rt/report/report.h"
#include "rt/site/site.h"

struct device *start_device;
bool start_sees_all;

static void start_child(void) {
  threads_forget();
  heap_forget();
  signals_forget();
  leader_forget();
  keepers_forget();
  device_forget();
  report_forget();
  site_ask_again();
  resident_forget();
  shared_unlock();
}

static void write_report(void) {
  device_finish_all();
  report_write();
}

static void start(void) {
  affinity_start(!process_is_program());
  settings_read();
  static bool handles_fork; // a child that was forked during this runs it again
  if (!handles_fork)
    pthread_atfork(shared_lock_for_fork, shared_unlock, start_child);
  handles_fork = true;
  start_device = names_choose(settings.device, "STENCIL_DEVICE");
  start_sees_all = settings_check();
  start_sees_all |= disable_is_on();
  if (settings.report) {
    report_start();
    process_call_last(write_report);
  }
}

void start_runtime(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  static atomic_bool has_started;
  if (has_started)
    return;
  signals_hold();
  pthread_once(&once, start);
  has_started = true;
}
