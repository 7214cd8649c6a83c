package dev.baton.console.operator.limit;

import static java.util.Comparator.comparing;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Where a subject stands under the limits of one handle.
 *
 * @param lastUsed about when any client last used such a handle, or nothing for limits that an operator has given
 * @param contradictsPublished whether clients have published limits, and one of those given is not among them
 */
public record Standing(List<LimitUsage> limits, Optional<Instant> lastUsed, boolean contradictsPublished) {
    /** Returns the limit that holds back a request for one permit the longest, if any does. */
    public Optional<LimitUsage> refusingLimit() {
        return limits.stream()
                .filter(LimitUsage::isUsedUp)
                .max(comparing(LimitUsage::allowsNothing).thenComparing(LimitUsage::retryAfter));
    }
}
