/* What a run of coupled agents needs: the parameters that are driven, and each agent's incoming links. */
#include "plan/stages.h"

#include <string.h>

static IndexList driven_by(const shoal_model *model, shoal_group group)
{
    return (IndexList){(int32_t)shoal_model_count(model, group), model_driven(model, group)};
}

static shoal_code check_options(const Settings *settings)
{
    if (shoal_model_algebraic(settings->model))
        return REFUSE("coupled agents cannot have algebraic states, which need a stiff method");
    if (memchr(settings->nonnegative, true, sizeof settings->nonnegative))
        return REFUSE("--nonnegative cannot run with coupled agents");
    if (settings->sensitivity_count)
        return REFUSE("--sensitivity cannot run with coupled agents");
    if (settings->warp_agreement)
        return REFUSE("--warp-agreement cannot run with coupled agents, who share their steps already");
    return SHOAL_OK;
}

/* A counting sort, in which offsets[a + 1] runs from the start of row a to its end. */
shoal_code transpose_links(const Settings *settings, Arena *arena, Incoming *incoming)
{
    const shoal_network *network = &settings->network;
    const double *own = settings->self_weights;
    const bool weighted = settings->weights || own;
    int64_t *offsets = arena_take(arena, network->agents + 2, sizeof *offsets);
    if (!offsets)
        return FAIL_MEMORY();
    for (int64_t link = 0; link < network->offsets[network->agents]; link++)
        offsets[network->neighbours[link] + 2]++;
    for (int64_t a = 0; a < network->agents; a++)
        offsets[a + 2] += offsets[a + 1] + (own && own[a] != 0);
    const int64_t count = offsets[network->agents + 1];
    uint32_t *sources = arena_take(arena, count + 1, sizeof *sources);
    double *weights = weighted ? arena_take(arena, count + 1, sizeof *weights) : NULL;
    if (!sources || (weighted && !weights))
        return FAIL_MEMORY();
    for (int64_t b = 0; b < network->agents; b++) {
        for (int64_t link = network->offsets[b]; link < network->offsets[b + 1]; link++) {
            const int64_t place = offsets[network->neighbours[link] + 1]++;
            sources[place] = (uint32_t)b;
            if (weights)
                weights[place] = settings->weights ? settings->weights[link] : 1;
        }
        if (own && own[b] != 0) {
            sources[offsets[b + 1]] = (uint32_t)b;
            weights[offsets[b + 1]++] = own[b];
        }
    }
    *incoming = (Incoming){offsets, sources, weights};
    return SHOAL_OK;
}

shoal_code plan_coupling(Plan *plan)
{
    const Settings *settings = plan->settings;
    plan->coupled = driven_by(settings->model, SHOAL_COUPLED);
    plan->totals = driven_by(settings->model, SHOAL_TOTAL);
    if (!plan_is_coupled(plan))
        return SHOAL_OK;
    TRY(check_options(settings));
    return settings->network.kind == SHOAL_NETWORK_GIVEN
               ? transpose_links(settings, &plan->arena, &plan->incoming)
               : SHOAL_OK;
}
