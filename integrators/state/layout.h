/* A GPU kernel is built for one layout of inputs and outputs. Parameters that do not vary then stay in
 * constant memory, and starting or ending a trajectory takes few branches. A CPU kernel serves every layout.
 */
#ifndef SHOAL_STATE_LAYOUT_H
#define SHOAL_STATE_LAYOUT_H

#include "state/lane_state.h"

#if ON_GPU
TABLE int16_t known_sources[] = {SHOAL_SOURCES};
TABLE int16_t known_columns[] = {SHOAL_COLUMNS};
#define LAYOUT(known, given) ((void)(given), known)
#else
#define LAYOUT(known, given) (given)
#endif

INLINE int source_of(const Arguments *arguments, int slot)
{
    return LAYOUT(known_sources[slot], arguments->sources[slot]);
}
INLINE int column_of(const Arguments *arguments, int component)
{
    return LAYOUT(known_columns[component], arguments->columns[component]);
}
INLINE int input_count(const Launch *launch) { return LAYOUT(SHOAL_INPUT_COUNT, launch->input_count); }
INLINE int state_width(const Launch *launch) { return LAYOUT(SHOAL_STATE_WIDTH, launch->state_width); }
INLINE int watched_width(const Launch *launch) { return LAYOUT(SHOAL_WATCHED_WIDTH, launch->watched_width); }
INLINE int t1_column(const Launch *launch) { return LAYOUT(SHOAL_T1_COLUMN, launch->t1_column); }
INLINE int save_count(const Launch *launch) { return SHOAL_INTERPOLATES ? launch->save_count : 1; }
INLINE int is_continuing(const Launch *launch) { return LAYOUT(SHOAL_CONTINUES, launch->start != 0); }

#endif
