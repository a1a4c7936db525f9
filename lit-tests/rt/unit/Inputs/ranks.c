#include "rt/base/ranks.h"
#include "harness.h"
#include "rt/base/machine.h"

#include <stdlib.h>

static int share_with(const char *name, const char *value) {
  setenv(name, value, true);
  int share = ranks_share(24);
  unsetenv(name);
  return share;
}

TEST(ranks_share_their_node_under_each_launcher) {
  assert_int_equal(ranks_share(24), 24);
  assert_int_equal(share_with("MPI_LOCALNRANKS", "4"), 6);
  assert_int_equal(share_with("OMPI_COMM_WORLD_LOCAL_SIZE", "5"), 4);
  assert_int_equal(share_with("OMPI_COMM_WORLD_LOCAL_SIZE", "50"), 1);
  assert_int_equal(share_with("PMI_LOCAL_SIZE", "3"), 8);
  assert_int_equal(share_with("PALS_LOCAL_SIZE", "12"), 2);
  setenv("FLUX_JOB_SIZE", "7", true);
  assert_int_equal(share_with("FLUX_JOB_NNODES", "2"), 6);
  assert_int_equal(share_with("FLUX_JOB_NNODES", "0"), 24);
  unsetenv("FLUX_JOB_SIZE");
  assert_int_equal(share_with("SLURM_TASKS_PER_NODE", "4"), 24);
  const int shares[] = {12, 12, 12, 8, 6, 6, 24};
  for (int node = 0; node < LENGTH(shares); node++) {
    setenv("SLURM_NODEID", (char[]){(char)('0' + node), 0}, true);
    assert_int_equal(share_with("SLURM_STEP_TASKS_PER_NODE", "2(x3),3,4(x2)"), shares[node]);
  }
  unsetenv("SLURM_NODEID");
}

TEST(a_launcher_within_a_slurm_job_names_the_rank) {
  const char *const names[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_RANK"},
                                  {"PMI_RANK", "PMI_LOCAL_RANK"},
                                  {"PALS_RANKID", "PALS_LOCAL_RANKID"},
                                  {"FLUX_TASK_RANK", "FLUX_TASK_LOCAL_ID"}};
  setenv("SLURM_PROCID", "1", true);
  setenv("SLURM_LOCALID", "1", true);
  for (int i = 0; i < LENGTH(names); i++) {
    setenv(names[i][0], "11", true);
    setenv(names[i][1], "3", true);
    assert_int_equal(ranks_world(), 11);
    assert_int_equal(ranks_local(), 3);
    unsetenv(names[i][0]);
    unsetenv(names[i][1]);
  }
  unsetenv("SLURM_PROCID");
  unsetenv("SLURM_LOCALID");
}

TEST(a_malformed_variable_counts_as_unset) {
  const char *const values[] = {"", "x", "-2", "0", "99999999999999999999", "(x", ",,"};
  for (int i = 0; i < LENGTH(values); i++) {
    assert_int_equal(share_with("MPI_LOCALNRANKS", values[i]), 24);
    assert_in_range(share_with("SLURM_STEP_TASKS_PER_NODE", values[i]), 1, 24);
  }
}

TEST(the_default_threads_are_a_ranks_share_of_what_the_job_has) {
  int alone = machine_threads();
  setenv("SLURM_CPUS_ON_NODE", "1", true);
  assert_int_equal(machine_threads(), alone);
  unsetenv("SLURM_CPUS_ON_NODE");
  setenv("MPI_LOCALNRANKS", "4096", true);
  assert_int_equal(machine_threads(), 1);
  unsetenv("MPI_LOCALNRANKS");
}

TEST(ranks_that_share_a_level_3_cache_each_get_a_part) {
  struct cache cache = {96, 12};
  assert_int_equal(machine_level3_share(cache, 1), 96);
  setenv("MPI_LOCALNRANKS", "2", true);
  assert_int_equal(machine_level3_share(cache, 1), 48);
  assert_int_equal(machine_level3_share(cache, 8), 64);
  assert_int_equal(machine_level3_share(cache, 12), 96);
  setenv("MPI_LOCALNRANKS", "64", true);
  assert_int_equal(machine_level3_share(cache, 1), 8);
  unsetenv("MPI_LOCALNRANKS");
}

TEST(threads_share_a_level_2_cache_only_once_each_has_one) {
  struct cache pairs = {96, 2}, clusters = {96, 4};
  assert_int_equal(machine_level2_share(pairs, 8, 16), 96);
  assert_int_equal(machine_level2_share(pairs, 9, 16), 48);
  assert_int_equal(machine_level2_share(pairs, 99, 16), 48);
  assert_int_equal(machine_level2_share(clusters, 12, 16), 32);
  setenv("MPI_LOCALNRANKS", "4", true);
  assert_int_equal(machine_level2_share(clusters, 4, 16), 24);
  unsetenv("MPI_LOCALNRANKS");
}

TEST(each_cache_of_this_machine_has_a_size_and_a_user) {
  for (int level = 2; level <= 3; level++) {
    assert_true(machine_cache(level).bytes > 0);
    assert_in_range(machine_cache(level).sharers, 1, 8192);
  }
}
