// Runs ld.lld on files in a temporary directory. clang does not contain the linker.
#include "targets/amdgpu/lld.h"

#include "targets/ir/bindings.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *const files[] = {"kernel.o", "kernel.hsaco", "log"};
enum { INPUT, OUTPUT, LOG, FILES };

static bool write_input(struct job *job, const char *path) {
  FILE *file = fopen(path, "wbe");
  bool written =
      file && fwrite(LLVMGetBufferStart(job->output), LLVMGetBufferSize(job->output), 1, file) == 1;
  if (file && fclose(file) != 0)
    written = false;
  return written || job_lacks_tool(job, "ld.lld's input cannot be written: %s", strerror(errno));
}

// Returns 0 or an error number.
static int spawn(const char *program, char paths[FILES][PATH_MAX], pid_t *child) {
  char *arguments[] = {"ld.lld",     "-shared", "--no-undefined", "--threads=1",
                       paths[INPUT], "-o",      paths[OUTPUT],    NULL};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, paths[LOG], O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  int error = posix_spawnp(child, program, &actions, NULL, arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

static bool start_linker(struct job *job, char paths[FILES][PATH_MAX], pid_t *child) {
  const char *chosen = getenv("STENCIL_LLD");
  if (chosen && *chosen) {
    int error = spawn(chosen, paths, child);
    return !error ||
           job_lacks_tool(job, "STENCIL_LLD=%s cannot be run: %s", chosen, strerror(error));
  }
  char versioned[16];
  snprintf(versioned, sizeof versioned, "ld.lld-%d", llvm_major());
  return spawn(LLVM_TOOLS "/ld.lld", paths, child) == 0 || spawn(versioned, paths, child) == 0 ||
         spawn("ld.lld", paths, child) == 0 ||
         job_lacks_tool(job, "ld.lld is not installed (package lld-%d)", llvm_major());
}

// Where SIGCHLD is ignored there is no status to collect, and the output alone tells.
static void collect_output(struct job *job, const char *directory, pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  LLVMDisposeMemoryBuffer(job->output);
  if ((job->output = status == 0 ? read_file(directory, files[OUTPUT]) : NULL))
    return;
  LLVMMemoryBufferRef log = read_file(directory, files[LOG]);
  job_lacks_tool(job, "ld.lld failed: %s",
                 log && LLVMGetBufferSize(log) ? LLVMGetBufferStart(log) : "it gave no reason");
  LLVMDisposeMemoryBuffer(log);
}

bool link_with_lld(struct job *job) {
  const char *parent = getenv("TMPDIR");
  if (!parent || !*parent)
    parent = P_tmpdir;
  char directory[PATH_MAX - 16], paths[FILES][PATH_MAX];
  snprintf(directory, sizeof directory, "%s/stencil-XXXXXX", parent);
  if (!mkdtemp(directory))
    return job_lacks_tool(job, "ld.lld needs a directory in %s: %s", parent, strerror(errno));
  for (int i = 0; i < FILES; i++)
    snprintf(paths[i], PATH_MAX, "%s/%s", directory, files[i]);
  pid_t child = 0;
  if (write_input(job, paths[INPUT]) && start_linker(job, paths, &child))
    collect_output(job, directory, child);
  for (int i = 0; i < FILES; i++)
    unlink(paths[i]);
  rmdir(directory);
  return job_ok(job);
}
