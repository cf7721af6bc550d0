/* Computes the population figures from the saved fields, a slice of (realisation, time) groups at a time. */
#include "agents/parts.h"
#include "base/error.h"
#include "base/util.h"

enum {
    SLICE_AGENTS = 1 << 14, /* a slice takes as many times of each realisation as hold this many values */
    GPU_RUN = 2048,         /* keys that a block sorts in shared memory */
    GPU_CHUNK = 8,
    CPU_RUN = 16,
    CPU_CHUNK = 4096
};

shoal_code population_prepare(Population *population, Device *device)
{
    TRY(realisation_kernel(device, "total_strands", &population->total_strands));
    TRY(realisation_kernel(device, "total_groups", &population->total_groups));
    TRY(realisation_kernel(device, "spread_strands", &population->spread_strands));
    TRY(realisation_kernel(device, "spread_groups", &population->spread_groups));
    TRY(realisation_kernel(device, "sort_runs", &population->sort_runs));
    TRY(realisation_kernel(device, "summarise_figure", &population->summarise_figure));
    return realisation_kernel(device, "merge_runs", &population->merge_runs);
}

/* About the square root. The rounding of the figures depends on it, so it must never change. */
static int64_t strands_for(int64_t agents)
{
    int64_t strands = 1;
    while (strands * strands < agents)
        strands *= 2;
    return strands;
}

/* `groups` is the size of a slice, for each realisation. */
PopulationLaunch population_lay_out(const Plan *plan, Partition *partition)
{
    const shoal_plan *view = &plan->view;
    PopulationLaunch launch = {.agents = view->agents, .strands = strands_for(view->agents)};
    if (view->population_count > 0)
        launch.groups = min_i64(view->time_count, divide_up(SLICE_AGENTS, view->agents));
    int64_t keys = 0;
    for (int64_t figure = 0; figure < view->population_count; figure++)
        if (view->populations[figure].statistic == SHOAL_GINI)
            keys = launch.groups * view->agents;
    launch.partial = take_part(partition, launch.groups * launch.strands, sizeof(Moments));
    launch.whole = take_part(partition, launch.groups, sizeof(Moments));
    launch.keys = take_part(partition, keys, sizeof(uint64_t));
    launch.merged = take_part(partition, keys, sizeof(uint64_t));
    launch.times =
        take_part(partition, plan->settings->figure_summary_count > 0 ? view->time_count : 0, sizeof(double));
    return launch;
}

static shoal_code enqueue_runs(const Population *population, Job *job, PopulationLaunch *launch)
{
    const bool gpu = device_is_gpu(job->device);
    launch->run = CPU_RUN;
    while (gpu && launch->run < min_i64(launch->agents, GPU_RUN))
        launch->run *= 2;
    const int64_t runs = launch->groups * divide_up(launch->agents, launch->run);
    const int block = (int)max_i64(launch->run / 8, WARP);
    const Grid blocks = {min_i64(runs, 1 << 20) * block, block, (size_t)launch->run * sizeof(uint64_t),
                         false};
    return job_launch(job, &population->sort_runs, gpu ? blocks : (Grid){.workers = runs}, launch);
}

/* Leaves each group in order in launch->keys. */
static shoal_code enqueue_sort(const Population *population, Job *job, PopulationLaunch *launch)
{
    TRY(enqueue_runs(population, job, launch));
    for (; launch->run < launch->agents; launch->run *= 2) {
        launch->chunk = min_i64(2 * launch->run, device_is_gpu(job->device) ? GPU_CHUNK : CPU_CHUNK);
        TRY(job_launch_items(job, &population->merge_runs,
                             launch->groups * divide_up(launch->agents, launch->chunk), launch));
        uint64_t *merged = launch->merged;
        launch->merged = launch->keys;
        launch->keys = merged;
    }
    return SHOAL_OK;
}

static shoal_code enqueue_slice(const Population *population, Job *job, PopulationLaunch *launch)
{
    const int64_t strands = launch->groups * launch->strands;
    TRY(job_launch_items(job, &population->total_strands, strands, launch));
    TRY(job_launch_items(job, &population->total_groups, launch->groups, launch));
    if (launch->gini)
        TRY(enqueue_sort(population, job, launch));
    if (!launch->gini && !launch->std)
        return SHOAL_OK;
    TRY(job_launch_items(job, &population->spread_strands, strands, launch));
    return job_launch_items(job, &population->spread_groups, launch->groups, launch);
}

/* Where a figure goes from group `first` on, or NULL if it is not asked for. */
static double *figures_of(const Job *job, int64_t component, shoal_statistic statistic, int64_t first)
{
    const int field = plan_figure_field(job->plan, component, statistic);
    return field < 0 ? NULL : (double *)job->fields[field] + first;
}

static shoal_code enqueue_component(const Population *population, Job *job, const PopulationLaunch *laid_out,
                                    int64_t component)
{
    const Place *place = &job->plan->places[component];
    const int64_t groups = job->count * job->plan->view.time_count, slice = job->count * laid_out->groups;
    for (int64_t first = 0; first < groups; first += slice) {
        PopulationLaunch launch = *laid_out;
        launch.groups = min_i64(slice, groups - first);
        launch.values =
            (const double *)job->fields[place->field] + first * launch.agents * place->width + place->column;
        launch.width = place->width;
        launch.min = figures_of(job, component, SHOAL_MIN, first);
        launch.max = figures_of(job, component, SHOAL_MAX, first);
        launch.mean = figures_of(job, component, SHOAL_MEAN, first);
        launch.std = figures_of(job, component, SHOAL_STD, first);
        launch.sum = figures_of(job, component, SHOAL_SUM, first);
        launch.gini = figures_of(job, component, SHOAL_GINI, first);
        TRY(enqueue_slice(population, job, &launch));
    }
    return SHOAL_OK;
}

/* The next field, if the summary has the statistic. Its fields are in the order of their statistics. */
static double *take_field(const Job *job, const FigureSummary *summary, shoal_statistic statistic, int *field)
{
    return summary->statistics & statistic ? job->fields[(*field)++] : NULL;
}

static shoal_code enqueue_summaries(const Population *population, Job *job, double *times)
{
    const Plan *plan = job->plan;
    TRY(job->device->ops->upload(job->device, job->queue, times, plan->view.times,
                                 (size_t)plan->view.time_count * sizeof *times));
    int field = plan->figure_summary_fields;
    for (int64_t i = 0; i < plan->settings->figure_summary_count; i++) {
        const FigureSummary *summary = &plan->settings->figure_summaries[i];
        FigureLaunch launch = {job->count,
                               plan->first_summarised,
                               plan->view.time_count,
                               times,
                               job->fields[FIELD_STATUS],
                               job->fields[FIELD_T_END],
                               .values = figures_of(job, summary->component, summary->figure, 0)};
        launch.min = take_field(job, summary, SHOAL_MIN, &field);
        launch.max = take_field(job, summary, SHOAL_MAX, &field);
        launch.mean = take_field(job, summary, SHOAL_MEAN, &field);
        launch.std = take_field(job, summary, SHOAL_STD, &field);
        launch.integral = take_field(job, summary, SHOAL_INTEGRAL, &field);
        launch.argmin = take_field(job, summary, SHOAL_ARGMIN, &field);
        launch.argmax = take_field(job, summary, SHOAL_ARGMAX, &field);
        TRY(job_launch_items(job, &population->summarise_figure, job->count, &launch));
    }
    return SHOAL_OK;
}

shoal_code population_enqueue(const Population *population, Job *job, const PopulationLaunch *laid_out)
{
    const shoal_reduction *figures = job->plan->view.populations;
    for (int64_t figure = 0; figure < job->plan->view.population_count; figure++) {
        int64_t first = 0;
        while (figures[first].component != figures[figure].component)
            first++;
        if (first == figure)
            TRY(enqueue_component(population, job, laid_out, figures[figure].component));
    }
    return job->plan->settings->figure_summary_count > 0 ? enqueue_summaries(population, job, laid_out->times)
                                                         : SHOAL_OK;
}
