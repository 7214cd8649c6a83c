package dev.baton.console.operator.limit;

import static java.util.Comparator.naturalOrder;

import dev.baton.core.store.LimiterCatalog.Definition;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Why a subject is refused, or is not. Handles of one limiter may have different limits, and the server does not record
 * which of them a subject's requests go through. So there is a standing for each that fits the subject's usage.
 *
 * @param blockedFor zero if there is no block
 * @param otherDefinitions those under which the subject has no usage, while it has some under other limits
 * @param unexplained usage that none of the standings has a limit for
 * @param hasUsage whether the server has any usage of the subject's own
 * @param isComplete false if the subject may have more unexplained usage, since not every key has been looked at
 */
public record SubjectReport(
        String subject,
        Duration blockedFor,
        long openReservations,
        List<Standing> standings,
        List<Definition> otherDefinitions,
        List<WindowUsage> unexplained,
        boolean hasUsage,
        boolean isComplete) {
    /** What a request for one permit would be told now. */
    public enum Verdict {
        ALLOWED,
        BLOCKED,
        /** Every standing has a limit that is used up. */
        REFUSED,
        /** Some standings have, and others have not. */
        DEPENDS,
        /** No known limit refuses it, but there may be one that is not known. */
        UNKNOWN
    }

    public Verdict verdict() {
        long refusing = refusingLimits().size();
        if (!blockedFor.isZero()) {
            return Verdict.BLOCKED;
        } else if (refusing > 0) {
            return refusing == standings.size() ? Verdict.REFUSED : Verdict.DEPENDS;
        }
        return standings.isEmpty() || !unexplained.isEmpty() ? Verdict.UNKNOWN : Verdict.ALLOWED;
    }

    /** Returns the limit that refuses the subject, for each standing that has one. */
    public List<LimitUsage> refusingLimits() {
        return standings.stream()
                .flatMap(standing -> standing.refusingLimit().stream())
                .toList();
    }

    /** Returns how long until its block has ended and every standing has room, or nothing if a limit of zero refuses it. */
    public Optional<Duration> canGoOnAfter() {
        List<LimitUsage> refusing = refusingLimits();
        return refusing.stream().anyMatch(LimitUsage::allowsNothing)
                ? Optional.empty()
                : Stream.concat(Stream.of(blockedFor), refusing.stream().map(LimitUsage::retryAfter))
                        .max(naturalOrder());
    }

    /** Returns whether {@link #canGoOnAfter} depends on which of the standings is the subject's. */
    public boolean mayGoOnSooner() {
        return standings.size() > 1 && !refusingLimits().isEmpty();
    }

    /** Returns whether a reset would change anything. */
    public boolean hasAnythingStored() {
        return hasUsage || !blockedFor.isZero() || openReservations > 0;
    }
}
