#include "options/table.h"

#include "base/util.h"
#include "options/inputs.h"

/* A row begins with one of these. Options with one subject replace each other; see shoal_option. */
#define ROW(group, name, syntax, sample, help, subject, per_name)                                            \
    .about = {name, syntax, group, help, subject, per_name}, .example = sample
#define SINGLE(group, name, syntax, example, help) ROW(group, name, syntax, example, help, name, false)
#define NAMED(group, name, syntax, example, help) ROW(group, name, syntax, example, help, name, true)
#define ASSIGNING(group, name, syntax, example, help)                                                        \
    ROW(group, name, syntax, example, help, "value", true), .traits.inherited = true
#define SAVING(name, syntax, example, help) ROW("Output", name, syntax, example, help, "save", false)
#define MACHINE(name, syntax, example, help)                                                                 \
    SINGLE("Machine", name, syntax, example, help), .traits.machine = true
#define ROWS "Schedules and observations"
#define REDUCTIONS "Events and reductions"

/* It goes on with the type of its value. A scalar names its member of Settings, and its setter. */
#define MEMBERS(first, last)                                                                                 \
    .offset = offsetof(Settings, first),                                                                     \
    .size = offsetof(Settings, last) + sizeof DEFAULT_SETTINGS.last - offsetof(Settings, first)
#define SCALAR(kind, member, printer)                                                                        \
    .traits.type = SHOAL_OPTION_##kind, MEMBERS(member, member), .print = printer
#define SWITCH(member, setter) SCALAR(SWITCH, member, print_switch), .set_switch = setter
#define REAL(member, setter) SCALAR(REAL, member, print_real), .set_real = setter
#define COUNT(member, setter) SCALAR(INTEGER, member, print_count), .set_count = setter
#define INT(member, setter) SCALAR(INTEGER, member, print_int), .set_int = setter
#define WORD(member, reader, list) SCALAR(TEXT, member, print_word), .read = reader, .words = list
#define TEXT(reader, printer) .traits.type = SHOAL_OPTION_TEXT, .read = reader, .print = printer
#define PATH(reader, when) .traits.type = SHOAL_OPTION_FILE, .read = reader, .stage = when

static const Option OPTIONS[] = {
    {ASSIGNING("Ensemble", "set", "NAME=V", "rate=2", "One value for every trajectory."),
     TEXT(option_set, print_assignments)},
    {ASSIGNING(
         "Ensemble", "sweep", "NAME=A:B:N[:log]", "rate=1:2:3:log",
         "N values from A to B, or a list: NAME=V1,V2,... Several sweeps form a grid, the last fastest."),
     TEXT(option_sweep, NULL)},
    {SINGLE("Ensemble", "table", "FILE", "rate\n1\n2\n",
            "One point for each row of a CSV, TSV or HDF5 table. A column t1 gives each its own end."),
     PATH(load_table, STAGE_TABLES), .traits.inherited = true},
    {SINGLE("Ensemble", "columns", "A,B,-,C", "rate,-",
            "Name the columns of --table, in place of a header or over it; - skips one."),
     TEXT(option_columns, NULL), .stage = STAGE_COLUMNS},
    {ASSIGNING("Ensemble", "sample", "NAME=LAW:A:B", "rate=normal:1:0.1",
               "A draw for every repeat: uniform:A:B, loguniform:A:B, normal:M:S or lognormal:M:S."),
     TEXT(option_sample, NULL)},
    {SINGLE("Ensemble", "n", "N", "3", "Repeats of each point (default 1)."),
     COUNT(repeats, shoal_solver_set_repeats), .traits.alias = "repeats", .traits.inherited = true,
     .print_default = true},
    {SINGLE("Ensemble", "seed", "S", "18446744073709551615", "Chooses the random streams (default 0)."),
     SCALAR(INTEGER, seed, print_seed), .read = option_seed, .traits.inherited = true},
    {SINGLE("Ensemble", "common-noise", NULL, NULL, "Give every point the random streams of point 0."),
     SWITCH(common_noise, shoal_solver_set_common_noise), .traits.inherited = true},
    {SINGLE("Ensemble", "continue", "FILE", NULL,
            "Start from that archive's inputs and end states, with new noise."),
     PATH(shoal_solver_set_continue, STAGE_CONTINUE)},

    {SINGLE("Stepping", "time", "T0:T1", "0.5:-1", "The span; T1 may lie before T0."),
     TEXT(option_time, print_time)},
    {SINGLE(
         "Stepping", "method", "METHOD", "tsit5",
         "The default is rkf45; with algebraic states, rodas5p; with noise, euler (heun for Stratonovich)."),
     TEXT(shoal_solver_set_method, print_method)},
    {SINGLE("Stepping", "order", "P", "12", "The order of taylor (default: chosen for the tolerance)."),
     INT(order, shoal_solver_set_order)},
    {SINGLE("Stepping", "rtol", "V", "1e-3", "Relative tolerance (default 1e-6)."), REAL(rtol, set_rtol),
     .print_default = true},
    {NAMED("Stepping", "atol", "[NAME=]V", "x=1e-3",
           "Absolute tolerance (default 1e-9), for all states or for one."),
     TEXT(option_atol, print_atol)},
    {SINGLE("Stepping", "dt", "DT", "0.1", "A fixed step, with no error control."),
     REAL(dt, shoal_solver_set_dt)},
    {SINGLE("Stepping", "dt0", "DT", "0.1", "The first step (default: chosen for each trajectory)."),
     REAL(dt0, shoal_solver_set_dt0)},
    {SINGLE("Stepping", "dt-max", "DT", "0.1", "The largest step."), REAL(dt_max, shoal_solver_set_dt_max)},
    {SINGLE("Stepping", "max-steps", "N", "1000",
            "Adaptive attempts before a trajectory gives up (default 1e7)."),
     COUNT(max_steps, shoal_solver_set_max_steps), .print_default = true},
    {SINGLE("Stepping", "stops", "T1,T2,...", "0.3,0.6",
            "Times at which steps must end, such as jumps in the equations."),
     TEXT(option_stops, print_stops)},
    {SINGLE("Stepping", "nonnegative", "NAMES", "x",
            "Reject a step that takes one of these states below -atol; 'all' names every state."),
     TEXT(shoal_solver_set_nonnegative, print_nonnegative)},
    {SINGLE("Stepping", "warp-agreement", NULL, NULL, "Groups of 32 trajectories share their steps."),
     SWITCH(warp_agreement, shoal_solver_set_warp_agreement)},
    {SINGLE("Stepping", "precision", "f64|f32", "f32", "The type of 'real' (default f64)."),
     WORD(precision, option_precision, PRECISION_WORDS), .print_default = true},
    {SINGLE("Stepping", "fast", NULL, NULL, "Allow short cuts that round more; CPU and GPU may then differ."),
     SWITCH(fast, shoal_solver_set_fast)},
    {SINGLE("Stepping", "opaque", NULL, NULL, "Call the model's compiled functions, and do not trace them."),
     SWITCH(opaque, shoal_solver_set_opaque)},

    {SAVING("save", "N", "3", "Save at N even times, both ends included (default: the end only)."),
     .traits.type = SHOAL_OPTION_INTEGER, .set_count = shoal_solver_set_save_count, .print = print_saves},
    {SAVING("save-every", "DT", "0.3", "Save at this interval, and at the end."),
     .traits.type = SHOAL_OPTION_REAL, .set_real = shoal_solver_set_save_every},
    {SAVING("save-at", "T1,T2,...", "0.3,0.6", "Save at these times."), TEXT(option_save_at, NULL)},
    {SINGLE("Output", "keep", "NAMES", "x",
            "The states and observables to save, or 'none' for statistics alone."),
     TEXT(shoal_solver_set_keep, print_keep)},
    {SINGLE("Output", "sensitivity", "NAMES", "rate,x",
            "Also save the derivatives of the results by these parameters and initial states."),
     TEXT(shoal_solver_set_sensitivity, print_sensitivities)},
    {SINGLE("Output", "compress", NULL, NULL, "Compress the archive, without loss, once the run is whole."),
     SWITCH(compress, shoal_solver_set_compress), .traits.machine = true},

    /* The device comes first, since setting it changes the back end. */
    {MACHINE("device", "N", "1", "The GPU to use, from 0. Implies --backend gpu."),
     INT(device, shoal_solver_set_device)},
    {MACHINE("backend", "auto|gpu|cpu", "gpu",
             "auto (the default) takes a GPU if it can; gpu never falls back."),
     WORD(backend, option_backend, BACKEND_WORDS), .print_default = true},
    {MACHINE("threads", "N", "3", "CPU threads (default: all that the process may use)."),
     INT(threads, shoal_solver_set_threads), .print_default = true},
    {MACHINE("batch", "N", "64", "Trajectories in each batch (default: fitted to the device)."),
     COUNT(batch, shoal_solver_set_batch), .print_default = true},
    {MACHINE("shard", "I/N", "1/2", "Run part I, from 0, of N."), TEXT(option_shard, print_shard),
     MEMBERS(shard, shards), .traits.inherited = true},

    {SINGLE(
         ROWS, "schedule", "FILE", "time,target,add\n0.5,x,1\n",
         "Doses and other actions, a row for each: [id,] time, target, add or set, [duration, every, count]. "
         "Or a NONMEM data set."),
     PATH(load_schedule, STAGE_TABLES)},
    {SINGLE(
         ROWS, "observe", "FILE[:NAME]", "time,name,value\n0.5,x,1\n",
         "Record values at given times, and their misfit: [id,] time, name, [value, sigma]. Or a NONMEM data "
         "set."),
     PATH(load_observations, STAGE_TABLES)},

    {NAMED("Noise", "force", "NAME=PATH", "rate=ou:sigma=0.1,tau=2",
           "Add a path to a parameter: ou:sigma=S,tau=T[,dt=D], normal:sigma=S,dt=D, uniform:width=W,dt=D or "
           "table:FILE[:time=COLUMN,value=COLUMN]. S and W may name a parameter."),
     TEXT(option_force, print_forces), .names_file = force_names_file},
    {SINGLE("Noise", "stratonovich", NULL, NULL, "Read the model's noise as Stratonovich, not Ito."),
     SWITCH(stratonovich, shoal_solver_set_stratonovich)},

    {NAMED(REDUCTIONS, "record", "EVENT:K[:skip=M]", "low:2:skip=1",
           "Keep the time, state and observables of K events, after the first M."),
     TEXT(option_record, print_events)},
    {NAMED(REDUCTIONS, "stop-after", "EVENT:K", "low:2", "End a trajectory at its Kth event."),
     TEXT(option_stop_after, NULL)},
    {NAMED(REDUCTIONS, "summary", "NAME:STATS", "x:min,mean",
           "Over each trajectory's time: any of min,max,mean,std,integral,argmin,argmax. On a network, NAME "
           "is a population figure, such as r_mean."),
     TEXT(option_summary, print_summaries)},
    {SINGLE(REDUCTIONS, "from", "T", "0.5",
            "Summaries, counts and records of events ignore the time before T."),
     REAL(from, shoal_solver_set_from)},
    {SINGLE(REDUCTIONS, "stats", NULL, NULL,
            "Count, mean, variance, min and max over the repeats of each point."),
     SWITCH(stats, shoal_solver_set_stats)},
    {NAMED(
         REDUCTIONS, "histogram", "NAME=A:B:BINS", "x=0:1:4",
         "Over the repeats of each point: a state, an observable, t_end, misfit, EVENT_count or NAME_STAT."),
     TEXT(option_histogram, print_histograms)},

    {SINGLE(
         "Agents", "network", "NETWORK", "ws:8:2:0.5",
         "A file of edges, matrix:FILE, or complete:N, ring:N:K, grid:W:H, er:N:DEGREE, ba:N:M or ws:N:K:P."),
     TEXT(option_network, print_network), .names_file = network_names_file, .stage = STAGE_NETWORK,
     .traits.inherited = true},
    {SINGLE("Agents", "directed", NULL, NULL,
            "A link in the file of --network goes one way: from source to target, or from row to column."),
     SCALAR(SWITCH, directed, NULL), .set_switch = shoal_solver_set_directed, .stage = STAGE_DIRECTION},
    {SINGLE("Agents", "exchange-every", "DT", "0.25", "The time between exchanges."),
     REAL(exchange_every, shoal_solver_set_exchange_every), .traits.inherited = true},
    {SINGLE("Agents", "agent-table", "FILE", "w\n1\n2\n3\n4\n", "One row of values for each agent."),
     PATH(load_agent_table, STAGE_TABLES), .traits.inherited = true},
    {ASSIGNING("Agents", "agent-sample", "NAME=LAW:A:B", "w=uniform:1:2",
               "As --sample, with a draw for each agent."),
     TEXT(option_agent_sample, NULL)},
    {NAMED("Agents", "population", "NAME:STATS", "w:gini,sum",
           "Over the agents, at each save time: any of gini,mean,std,min,max,sum."),
     TEXT(option_population, print_populations)},
};

const Option *option_at(int64_t index)
{
    return index >= 0 && index < (int64_t)COUNT_OF(OPTIONS) ? &OPTIONS[index] : NULL;
}

const shoal_option *shoal_option_get(int64_t index)
{
    return option_at(index) ? &OPTIONS[index].about : NULL;
}

const shoal_option_traits *shoal_option_get_traits(int64_t index)
{
    return option_at(index) ? &OPTIONS[index].traits : NULL;
}
