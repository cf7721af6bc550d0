/* Cuts each reduction into tasks that suit the device, and queues its kernels. */
#include "base/error.h"
#include "base/util.h"
#include "stats/layout.h"

enum {
    WARP = 32,
    BLOCK = 256,
    LEAST_SHARE = 16,    /* samples that repay a GPU thread's part in pooling its team's results */
    CACHED_SLICE = 8192, /* samples whose cache lines a CPU core still holds when it takes the next cell */
    LONGEST_SLICE = 1 << 30
};

shoal_code stats_prepare(Stats *stats, Device *device)
{
    static const char *const names[STATS_KERNELS] = {"whole_moments", "sliced_ranges", "sliced_sums",
                                                     "few_bins", "many_bins"};
    const Recipe recipe = {.source = "integrators/statistics.h"};
    for (int i = 0; i < STATS_KERNELS; i++) {
        TRY(device_kernel(device, &recipe, names[i], &stats->kernels[i]));
        stats->resident[i] = device->ops->resident(device, &stats->kernels[i], (Grid){.block = BLOCK});
    }
    return SHOAL_OK;
}

static int64_t samples_per_cell(const ReduceLaunch *launch)
{
    return min_i64(launch->repeats, launch->rows) * launch->agents;
}

/* Where a row has many cells, a warp takes four neighbours at once, which fill a sector of memory. */
static int32_t warp_team(const ReduceLaunch *launch)
{
    const int32_t most =
        launch->times * launch->columns >= 16 && launch->width * launch->agents == launch->columns ? WARP / 4
                                                                                                   : WARP;
    int32_t team = 1;
    while (team < most && samples_per_cell(launch) >= (int64_t)2 * team * LEAST_SHARE)
        team *= 2;
    return team;
}

/* A GPU gets as many slices as fill it once. None is shorter than `shortest`. */
static void cut_slices(ReduceLaunch *launch, int64_t points, bool gpu, int64_t resident, int64_t shortest)
{
    const int64_t cells = points * launch->times * launch->columns, samples = samples_per_cell(launch);
    const int64_t filling = max_i64(resident / (cells * launch->team), 1);
    const int64_t length =
        gpu ? max_i64(divide_up(samples, filling), (int64_t)launch->team * LEAST_SHARE) : CACHED_SLICE;
    launch->slice_length = round_up(min_i64(max_i64(length, shortest), LONGEST_SLICE), launch->team);
    launch->slices = divide_up(samples, launch->slice_length);
    launch->tasks = cells * launch->slices;
}

static shoal_code start(const Stats *stats, Device *device, int queue, int kernel, const ReduceLaunch *launch)
{
    /* Waking a CPU thread costs as much as reducing some thousands of samples. */
    const int64_t work =
        launch->tasks * (min_i64(samples_per_cell(launch), launch->slice_length) + LEAST_SHARE);
    const int64_t workers = device_is_gpu(device) ? min_i64(launch->tasks * launch->team, INT32_MAX)
                                                  : min_i64(launch->tasks, divide_up(work, CACHED_SLICE));
    return device->ops->launch(device, queue, &stats->kernels[kernel], (Grid){workers, BLOCK, 0}, launch);
}

shoal_code reduce_enqueue(const Stats *stats, Device *device, int queue, int64_t points, ReduceLaunch launch)
{
    const bool gpu = device_is_gpu(device);
    launch.team = gpu ? warp_team(&launch) : 1;
    if (launch.bins.count == 0) {
        cut_slices(&launch, points, gpu, stats->resident[SLICED_SUMS], 1);
        if (launch.slices == 1)
            return start(stats, device, queue, WHOLE_MOMENTS, &launch);
        TRY(start(stats, device, queue, SLICED_RANGES, &launch));
        return start(stats, device, queue, SLICED_SUMS, &launch);
    }
    const int64_t counters = launch.bins.count + OUTER_COUNTERS;
    const bool few =
        counters <= FEW_COUNTERS && samples_per_cell(&launch) >= max_i64(4 * counters, 4 * BLOCK);
    const int kernel = few ? FEW_BINS : MANY_BINS;
    if (few && gpu)
        launch.team = BLOCK;
    cut_slices(&launch, points, gpu, stats->resident[kernel], few ? 4 * counters : 1);
    return start(stats, device, queue, kernel, &launch);
}

static ReduceLaunch describe(const Stats *stats, const Reduction *reduction, void *const *fields,
                             void *records)
{
    const Series *series = &reduction->series;
    const shoal_type type = stats->plan->fields[series->field].array.type;
    return (ReduceLaunch){
        .kind = type == SHOAL_UINT8   ? SAMPLE_STATUS
                : type == SHOAL_INT64 ? SAMPLE_INTEGER
                                      : SAMPLE_DOUBLE,
        .values = type == SHOAL_UINT8 ? NULL : (const uint64_t *)fields[series->field] + series->column,
        .status = series->timed ? NULL : fields[FIELD_STATUS],
        .times = series->times,
        .agents = series->agents,
        .width = series->width,
        .columns = series->columns,
        .repeats = stats->plan->view.repeats,
        .records = (uint64_t *)records + reduction->first_word,
        .record_words = stats->record_words,
        .bins = reduction->bins};
}

shoal_code stats_enqueue(const Stats *stats, Device *device, int queue, int64_t first, int64_t count,
                         void *const *fields, void *records)
{
    const int64_t points = plan_point_count(stats->plan, first, count);
    if (points == 0)
        return SHOAL_OK;
    TRY(device->ops->fill(device, queue, records, 0, (size_t)(points * stats_record_bytes(stats))));
    for (int64_t i = 0; i < stats->reduction_count; i++) {
        ReduceLaunch launch = describe(stats, &stats->reductions[i], fields, records);
        launch.skipped = first % launch.repeats;
        launch.rows = count;
        TRY(reduce_enqueue(stats, device, queue, points, launch));
    }
    return SHOAL_OK;
}
