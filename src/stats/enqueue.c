/* Compiles and queues the kernels. */
#include "base/error.h"
#include "stats/layout.h"

shoal_code stats_prepare(Stats *stats, Device *device)
{
    static const char *const names[REDUCE_KERNELS] = {"whole_moments", "sliced_ranges", "sliced_sums",
                                                      "few_bins", "many_bins"};
    const Recipe recipe = {.source = "integrators/reduce/statistics.h"};
    for (int i = 0; i < REDUCE_KERNELS; i++) {
        TRY(device_kernel(device, &recipe, names[i], &stats->kernels[i]));
        stats->resident[i] = device->ops->resident(device, &stats->kernels[i], (Grid){.block = REDUCE_BLOCK});
    }
    return SHOAL_OK;
}

static ReduceLaunch describe(const Stats *stats, const Reduction *reduction, void *const *fields,
                             void *aggregates)
{
    const Series *series = &reduction->series;
    const Field *field = &stats->plan->fields[series->field];
    const shoal_type type = field->array.type;
    return (ReduceLaunch){.kind = type == SHOAL_UINT8   ? SAMPLE_STATUS
                                  : type == SHOAL_INT64 ? SAMPLE_INTEGER
                                  : field->floats       ? SAMPLE_FLOAT
                                                        : SAMPLE_DOUBLE,
                          .values = type == SHOAL_UINT8 ? NULL
                                                        : (const char *)fields[series->field] +
                                                              series->column * (field->floats ? 4 : 8),
                          .status = series->timed ? NULL : fields[FIELD_STATUS],
                          .times = series->times,
                          .agents = series->agents,
                          .width = series->width,
                          .columns = series->columns,
                          .repeats = stats->plan->view.repeats,
                          .aggregates = (uint64_t *)aggregates + reduction->first_word,
                          .aggregate_words = stats->aggregate_words,
                          .bins = reduction->bins};
}

shoal_code stats_enqueue(const Stats *stats, Device *device, int queue, int64_t first, int64_t count,
                         void *const *fields, void *aggregates)
{
    const int64_t points = plan_point_count(stats->plan, first, count);
    if (points == 0)
        return SHOAL_OK;
    TRY(device->ops->fill(device, queue, aggregates, 0, (size_t)(points * stats_aggregate_bytes(stats))));
    for (int64_t i = 0; i < stats->reduction_count; i++) {
        ReduceLaunch launch = describe(stats, &stats->reductions[i], fields, aggregates);
        launch.skipped = first % launch.repeats;
        launch.rows = count;
        const Schedule schedule =
            schedule_tasks(&launch, points, device_is_gpu(device) ? stats->resident : NULL);
        const Grid grid = {schedule.workers, REDUCE_BLOCK, 0, false};
        for (int kernel = schedule.first; kernel <= schedule.last; kernel++)
            TRY(device->ops->launch(device, queue, &stats->kernels[kernel], grid, &launch));
    }
    return SHOAL_OK;
}
