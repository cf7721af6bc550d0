/* Notices about settings that are allowed, but seldom give what their user expects. */
#include "settings/settings.h"

#include <math.h>

static bool uses_default_atol(const Settings *settings)
{
    for (int64_t i = 0; i < shoal_model_count(settings->model, SHOAL_STATE); i++)
        if (!isnan(settings->state_atol[i]))
            return false;
    return settings->atol == DEFAULT_ATOL;
}

void settings_advise(const Settings *settings, Text *notices)
{
    if (settings->stats && settings->repeats == 1 && settings->network.kind == SHOAL_NETWORK_NONE)
        text_printf(notices,
                    "--stats is over the repeats of each point, and there is one, so the variances are "
                    "NaN; give -n. It does not pool the rows of a table or the values of a sweep\n");
    /* The tolerance of a state y is atol + rtol |y|. */
    if (settings->dt == 0 && settings->rtol > 0 && settings->rtol < DEFAULT_ATOL / 20 &&
        uses_default_atol(settings))
        text_printf(notices,
                    "--atol is %s, its default, which outweighs --rtol %s for any state below %.3g; lower "
                    "--atol too\n",
                    number_format(DEFAULT_ATOL).text, number_format(settings->rtol).text,
                    DEFAULT_ATOL / settings->rtol);
}
