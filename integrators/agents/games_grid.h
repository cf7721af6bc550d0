/* Large networks: the whole GPU plays one exchange, in rounds of two launches.
 *
 * Every waiting game claims its two agents, and the earliest claim on both plays. A warp keeps the waiting
 * games of a segment of turns, in order. The segments join over several rounds, so that fewer claims are in
 * vain. A hub gets through one game in each round, so the host stops after a fixed number of rounds, and
 * games_block.h plays the rest. */

typedef struct Segment {
    int64_t row;
    uint32_t first; /* turn */
    bool joining;   /* in this round */
    Pair *games;
    uint32_t *length;
    uint32_t *claims; /* of the row */
} Segment;

/* Returns false for a warp whose segment has yet to join, or is past the last. */
INLINE bool open_segment(const GamesLaunch *launch, Worker worker, Segment *segment)
{
    const Backlog *backlog = &launch->backlog;
    const uint32_t index = (uint32_t)(worker.index / WARP);
    segment->row = index / backlog->segments;
    const uint32_t place = index % backlog->segments;
    segment->first = place * backlog->segment;
    segment->joining = place >= backlog->round * backlog->intake;
    segment->games = backlog->games + segment->row * launch->agents + segment->first;
    segment->length = backlog->lengths + index;
    segment->claims = backlog->claims + segment->row * launch->agents;
    return segment->row < launch->count && place < (backlog->round + 1) * backlog->intake;
}

/* A later round beats an earlier one, so the claims are cleared only once in an exchange. */
INLINE uint32_t claim_of(const GamesLaunch *launch, uint32_t agent)
{
    const int bits = 32 - __clz((int)launch->agents - 1);
    return launch->backlog.round << bits | (launch->agents - 1 - agent);
}

/* All lanes call this and the next. */
INLINE void claim_pair(const GamesLaunch *launch, const Segment *segment, Pair pair)
{
    /* A game cannot win if the previous lane has the same partner, so it makes no claim. */
    const bool behind = __shfl_up_sync(ALL_LANES, pair.partner, 1) == pair.partner && own_lane() > 0;
    if (pair.partner == NOBODY)
        return;
    atomicMax(&segment->claims[pair.agent], claim_of(launch, pair.agent));
    if (!behind)
        atomicMax(&segment->claims[pair.partner], claim_of(launch, pair.agent));
}

INLINE void keep_waiting(const Segment *segment, Pair pair, uint32_t *kept)
{
    const uint32_t lanes = __ballot_sync(ALL_LANES, pair.partner != NOBODY);
    if (pair.partner != NOBODY)
        segment->games[*kept + __popc(lanes & lanes_below())] = pair;
    *kept += __popc(lanes);
}

INLINE Pair waiting_at(const Segment *segment, uint32_t position, uint32_t length)
{
    const Pair none = {0, NOBODY};
    return position < length ? segment->games[position] : none;
}

INLINE void renew_claims(const GamesLaunch *launch, const Segment *segment)
{
    const uint32_t length = *segment->length;
    for (uint32_t done = 0; done < length; done += WARP)
        claim_pair(launch, segment, waiting_at(segment, done + own_lane(), length));
}

/* Draws the games of the segments that join. Those and the games that wait make their claims. */
KERNEL(games_draw, GamesLaunch)
{
    Segment segment;
    if (!open_segment(arguments, worker, &segment))
        return;
    if (!segment.joining)
        return renew_claims(arguments, &segment);
    const Realisation r = open_realisation(arguments, segment.row);
    const uint32_t turns = arguments->failed[segment.row] ? 0 : arguments->backlog.segment;
    uint32_t kept = 0;
    for (uint32_t done = 0; done < turns; done += WARP) {
        const uint32_t agent = segment.first + done + own_lane();
        const Pair pair = {agent, draw_game(&r, agent, choice_of(&r, agent), arguments->exchange).partner};
        claim_pair(arguments, &segment, pair);
        keep_waiting(&segment, pair, &kept);
    }
    if (own_lane() == 0)
        *segment.length = kept;
}

KERNEL(games_claim, GamesLaunch)
{
    Segment segment;
    if (open_segment(arguments, worker, &segment))
        renew_claims(arguments, &segment);
}

KERNEL(games_play, GamesLaunch)
{
    Segment segment;
    if (!open_segment(arguments, worker, &segment) || *segment.length == 0)
        return;
    const Realisation r = open_realisation(arguments, segment.row);
    const uint32_t length = *segment.length;
    uint32_t kept = 0;
    for (uint32_t done = 0; done < length; done += WARP) {
        Pair pair = waiting_at(&segment, done + own_lane(), length);
        const uint32_t claim = claim_of(arguments, pair.agent);
        if (pair.partner != NOBODY && segment.claims[pair.agent] == claim &&
            segment.claims[pair.partner] == claim) {
            const Game game = draw_game_bits(&r, pair.agent, pair.partner, arguments->exchange);
            const Traits pa = traits_of(&r, pair.agent), pb = traits_of(&r, pair.partner);
            FiniteCheck finite_check = 0;
            play_in_place(&r, &game, &pa, &pb, &finite_check);
            if (has_non_finite(finite_check))
                atomicMax(&arguments->failed_exchange[segment.row], arguments->exchange + 1);
            pair.partner = NOBODY;
        }
        keep_waiting(&segment, pair, &kept);
    }
    if (own_lane() == 0)
        *segment.length = kept;
}
