/* Gives each member of a team its part of the machine, and its role. */
#include "base/util.h"
#include "team/messages.h"

static void share_machine(Settings *settings, const shoal_team *team)
{
    int gpus = 0;
    if (settings->backend != SHOAL_CPU && settings->device < 0 && shoal_gpu_count(&gpus) == SHOAL_OK &&
        gpus > 0)
        settings->device = team->local_rank % gpus;
    if (settings->threads == 0)
        settings->threads = team->threads;
}

shoal_code shoal_solver_write_team(shoal_solver *solver, const char *path, shoal_write_mode mode,
                                   const shoal_team *team)
{
    if (!team)
        return FAIL(SHOAL_ERROR_USAGE,
                    "there is no team; with MPI, initialise it and give a valid communicator");
    if (!team->send || !team->receive || !team->poll || team->rank < 0 || team->rank >= team->size ||
        team->local_rank < 0 || team->threads < 0)
        return FAIL(SHOAL_ERROR_USAGE, "a team needs its three functions, and a rank below its size");
    TRY(solver_enter(solver));
    const double started = seconds_now();
    Settings *settings = &solver->settings;
    const int device = settings->device, threads = settings->threads;
    const shoal_progress_fn progress = solver->progress;
    void *progress_user = solver->progress_user;

    share_machine(settings, team);
    solver->report = (shoal_report){.advice = ""};
    const shoal_code code = team->rank == 0 ? team_lead(solver, path, mode, team) : team_follow(solver, team);
    solver->report.seconds = seconds_now() - started;

    settings->device = device;
    settings->threads = threads;
    solver->progress = progress;
    solver->progress_user = progress_user;
    return solver_leave(solver, code);
}
