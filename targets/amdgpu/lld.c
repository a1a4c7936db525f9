// Runs ld.lld on files in a temporary directory. clang does not contain the linker.
#include "targets/amdgpu/lld.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct files {
  char directory[PATH_MAX - 16], input[PATH_MAX], output[PATH_MAX], log[PATH_MAX];
};

static bool make_directory(struct job *job, struct files *files) {
  const char *parent = getenv("TMPDIR");
  if (!parent || !*parent)
    parent = P_tmpdir;
  snprintf(files->directory, sizeof files->directory, "%s/stencil-XXXXXX", parent);
  if (!mkdtemp(files->directory))
    return job_lacks_tool(job, "ld.lld needs a directory in %s: %s", parent, strerror(errno));
  snprintf(files->input, sizeof files->input, "%s/kernel.o", files->directory);
  snprintf(files->output, sizeof files->output, "%s/kernel.hsaco", files->directory);
  snprintf(files->log, sizeof files->log, "%s/log", files->directory);
  return true;
}

static void remove_directory(const struct files *files) {
  unlink(files->input);
  unlink(files->output);
  unlink(files->log);
  rmdir(files->directory);
}

static bool write_input(struct job *job, const char *path) {
  FILE *file = fopen(path, "wbe");
  bool written = file && fwrite(job->image.bytes, job->image.size, 1, file) == 1;
  if (file && fclose(file) != 0)
    written = false;
  return written || job_lacks_tool(job, "ld.lld's input cannot be written: %s", strerror(errno));
}

// Returns 0 or an error number.
static int spawn(const char *program, struct files *files, pid_t *child) {
  char *arguments[] = {"ld.lld",     "-shared", "--no-undefined", "--threads=1",
                       files->input, "-o",      files->output,    NULL};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, files->log, O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  int error = posix_spawnp(child, program, &actions, NULL, arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

static bool start_linker(struct job *job, struct files *files, pid_t *child) {
  static const char *const programs[] = {LLVM_TOOLS "/ld.lld", "ld.lld-22", "ld.lld"};
  const char *chosen = getenv("STENCIL_LLD");
  if (chosen && *chosen) {
    int error = spawn(chosen, files, child);
    return !error ||
           job_lacks_tool(job, "STENCIL_LLD=%s cannot be run: %s", chosen, strerror(error));
  }
  for (size_t i = 0; i < sizeof programs / sizeof *programs; i++)
    if (spawn(programs[i], files, child) == 0)
      return true;
  return job_lacks_tool(job, "ld.lld is not installed (package lld-22)");
}

// Where SIGCHLD is ignored there is no status to collect, and the output alone tells.
static bool exits_cleanly(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status == 0;
}

static LLVMMemoryBufferRef read_file(const char *path) {
  LLVMMemoryBufferRef contents = NULL;
  char *message;
  if (LLVMCreateMemoryBufferWithContentsOfFile(path, &contents, &message))
    LLVMDisposeMessage(message);
  return contents;
}

static bool collect_output(struct job *job, const struct files *files, pid_t child) {
  LLVMMemoryBufferRef contents = exits_cleanly(child) ? read_file(files->output) : NULL;
  if (contents) {
    job_set_image(job, LLVMGetBufferStart(contents), LLVMGetBufferSize(contents));
  } else {
    contents = read_file(files->log);
    job_lacks_tool(job, "ld.lld failed: %s",
                   contents && LLVMGetBufferSize(contents) ? LLVMGetBufferStart(contents)
                                                           : "it gave no reason");
  }
  LLVMDisposeMemoryBuffer(contents);
  return job_ok(job);
}

bool link_with_lld(struct job *job) {
  struct files files;
  if (!make_directory(job, &files))
    return false;
  pid_t child = 0;
  bool linked = write_input(job, files.input) && start_linker(job, &files, &child) &&
                collect_output(job, &files, child);
  remove_directory(&files);
  return linked;
}
