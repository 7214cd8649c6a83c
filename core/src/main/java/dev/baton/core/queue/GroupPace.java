package dev.baton.core.queue;

import com.google.common.collect.Comparators;
import dev.baton.core.async.Blocking;
import dev.baton.internal.AnswersDirectly;
import dev.baton.limit.Decision;
import dev.baton.limit.RateLimiter;
import dev.baton.limit.Reservation;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets a worker start each group's messages no faster than a limiter allows.
 *
 * <p>Only a claim shows whose turn it is, and the limiter lives in another slot. So the claim comes first, and then the
 * permit. A denial puts the whole group off on the server, where it holds up no worker and no other group.
 */
final class GroupPace {
    private static final Logger LOG = LoggerFactory.getLogger(GroupPace.class);

    /** Permits can come back before the limiter expects it, by a settlement or a reset. */
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);

    private final RateLimiter limiter;
    private volatile boolean warned;

    GroupPace(RateLimiter limiter) {
        this.limiter = limiter;
    }

    /**
     * Returns whether the handler may have this delivery. If not, it has begun to settle it, without using an attempt.
     * It blocks for one call of the limiter.
     */
    boolean admits(DeliveryHandle<?> delivery) {
        Optional<Duration> pause = delivery.group().flatMap(group -> takePermit(group, delivery));
        pause.ifPresent(delivery.direct::deferGroup);
        return pause.isEmpty();
    }

    /** Settling only lets the server forget the reservation, which stays charged if that fails. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private static Decision chargeDirectly(AnswersDirectly limiter, String group) {
        Reservation reservation = Blocking.join(limiter.reserveForWorker(group, 1));
        if (reservation.decision().allowed()) {
            limiter.settleDirectly(reservation, 1);
        }
        return reservation.decision();
    }

    /** Returns how long the group must wait, if it gets no permit. */
    private Optional<Duration> takePermit(String group, DeliveryHandle<?> delivery) {
        try {
            Decision decision =
                    limiter instanceof AnswersDirectly own ? chargeDirectly(own, group) : limiter.tryAcquire(group);
            warned = false;
            return decision.allowed()
                    ? Optional.empty()
                    : Optional.of(Comparators.min(decision.retryAfter(), LONGEST_PAUSE));
        } catch (Throwable e) {
            if (!warned) {
                warned = true;
                SafeLog.warn(
                        LOG, "The limiter that paces groups failed on " + delivery + ", whose group is put off", e);
            }
            return Optional.of(PAUSE_AFTER_FAILURE);
        }
    }
}
