/* The weights of a network's links. */
#ifndef SHOAL_IO_READ_WEIGHTS_H
#define SHOAL_IO_READ_WEIGHTS_H

#include "io/read/edges.h"

/* Reads a finite number from `cell`, which is in `column` of the current row. */
shoal_code weight_read(Edges *edges, Cell cell, int column, double *weight);

/* After the last weight: fails if a point or a comma among them could separate thousands. */
shoal_code weights_check_marks(const Edges *edges);

/* Reads all of an edge list to find where its weights are, and sets layout->weights and edges->has_weights.
 */
shoal_code edge_weights_find(Edges *edges, EdgeLayout *layout);

/* The weight of the current row of an edge list that has weights. */
shoal_code edge_weight(Edges *edges, const EdgeLayout *layout, double *weight);

#endif
