/* Limits are found wherever Slurm, systemd or a container puts them. The trees here are made up. */
#include "base/cgroup.h"
#include "compile/files.h"
#include "support.h"

#include <string.h>

static void put(const char *root, const char *path, const char *text)
{
    assert_true(file_write(path_of("%s/%s", root, path).text, text, strlen(text)));
}

TEST(version_2_limits_a_task_by_its_job)
{
    const char *root = scratch_path("unified");
    put(root, "proc/self/cgroup", "0::/slurm/job_7/step_0/task_1\n");
    put(root, "sys/fs/cgroup/slurm/job_7/step_0/task_1/memory.max", "max\n");
    put(root, "sys/fs/cgroup/slurm/job_7/step_0/task_1/cpu.max", "max 100000\n");
    assert_true(cgroup_memory(root) == INT64_MAX && cgroup_cores(root) == INT64_MAX);
    put(root, "sys/fs/cgroup/slurm/job_7/memory.max", "4000\n");
    put(root, "sys/fs/cgroup/slurm/job_8/memory.max", "1000\n");
    put(root, "sys/fs/cgroup/slurm/memory.max", "9000\n");
    put(root, "sys/fs/cgroup/slurm/job_7/step_0/cpu.max", "250000 100000\n");
    assert_int_equal(cgroup_memory(root), 4000);
    assert_int_equal(cgroup_cores(root), 3);
}

TEST(version_1_has_a_tree_for_each_controller)
{
    const char *root = scratch_path("separate");
    put(root, "proc/self/cgroup",
        "7:cpuset:/other\n6:memory:/slurm/job_7/step_0\n3:cpu,cpuacct:/docker/abc\n0::/\n");
    put(root, "sys/fs/cgroup/memory/slurm/job_7/memory.limit_in_bytes", "4000\n");
    put(root, "sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    put(root, "sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "1\n");
    put(root, "sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "1\n");
    put(root, "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n");
    put(root, "sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    assert_int_equal(cgroup_memory(root), 4000);
    assert_int_equal(cgroup_cores(root), 2);
    assert_true(cgroup_memory(scratch_path("nothing")) == INT64_MAX);
}
