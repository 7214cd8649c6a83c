package dev.baton.core.store;

import dev.baton.limit.Cost;
import dev.baton.limit.Decision;

/**
 * All that it takes to settle a limiter's reservation, in any process.
 *
 * @param record what the server knows it by, which only the scripts read. It is empty if nothing was charged
 */
public record StoredReservation(LimitSet limits, String subject, Cost estimate, Decision decision, String record) {}
