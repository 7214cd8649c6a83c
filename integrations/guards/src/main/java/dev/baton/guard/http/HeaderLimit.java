package dev.baton.guard.http;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.baton.Registration;
import dev.baton.guard.CallStyle;
import dev.baton.internal.RenamesSubjects;
import dev.baton.limit.Decision;
import dev.baton.limit.RateLimiter;
import dev.baton.limit.Reservation;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A limit by a header that the application may reject. Each made-up value would have a whole allowance, so the address
 * pays for those that are rejected. That allowance is apart from the one for requests without the header, so that a
 * caller who has used that one up can still start using a key.
 */
public final class HeaderLimit {
    private static final Logger LOG = LoggerFactory.getLogger(HeaderLimit.class);
    private static final int MOST_ACCEPTED = 50_000;

    /** A request that takes longer keeps its charges. Those that stand are not settled, and leave a record for this long. */
    private static final Duration LONGEST_REQUEST = Duration.ofMinutes(5);

    private static final int FIRST_ERROR = 400;
    private static final int UNAUTHORIZED = 401;
    private static final int FORBIDDEN = 403;
    private static final int SERVER_ERROR = 500;

    private final RateLimiter limiter;

    /** The subjects of headers that the application has accepted. Others' rejections do not hold these up. */
    private final Cache<String, Boolean> accepted =
            CacheBuilder.newBuilder().maximumSize(MOST_ACCEPTED).build();

    /** Creates one whose addresses have this limiter's limits. */
    public HeaderLimit(RateLimiter limiter) {
        this.limiter = limiter;
    }

    /** Carries over the usage that the first release stored under headers' own values, until it is done or closed. */
    public Registration carryOverUsage() {
        if (!(limiter instanceof RenamesSubjects renaming)) {
            return () -> {};
        }
        HeaderMigration migration = new HeaderMigration(renaming, LOG::warn);
        migration.start();
        return migration::stop;
    }

    /** Starts on a request that has the header, before the application checks that. */
    public Charges begin(String headerValue, String address, CallStyle style) {
        return new Charges(HttpSubjects.header(headerValue), HttpSubjects.rejections(address), style);
    }

    /**
     * The charges of one request. An address with no rejections pays afterwards, and so its valid requests never compete.
     * One that has any reserves first and gets that back, so that it cannot pass its limit by sending many at once.
     */
    public final class Charges {
        private final String header;
        private final String rejections;
        private final CallStyle style;
        private final boolean known;

        private volatile boolean charged;

        /** The address's permit, if it has paid first. */
        private volatile @Nullable Reservation prepaid;

        /** The request's own permit, unless its header was accepted before. Those are the many, and so are not settled. */
        private volatile @Nullable Reservation own;

        /** What the outage policy answered. After that, this request does not wait for the server again. */
        private volatile @Nullable Decision inOutage;

        private Charges(String header, String rejections, CallStyle style) {
            this.header = header;
            this.rejections = rejections;
            this.style = style;
            known = accepted.getIfPresent(header) != null;
        }

        /** Asks whether the address can afford another rejection. If not, the request must go no further. */
        public CompletableFuture<Decision> askAddress() {
            if (known) {
                return completedFuture(Decision.allow(List.of()));
            }
            return style.call(
                            () -> limiter.peek(rejections),
                            () -> limiter.async().peek(rejections))
                    .thenCompose(seen -> seen.allowed() && hasOwnUsage(seen) ? prepay() : completedFuture(seen))
                    .thenApply(this::noteOutage)
                    // A standard limit of zero is for callers with no plan, and must not shut out those who have one.
                    .thenApply(seen -> seen.canNeverPass() ? Decision.allow(List.of()) : seen);
        }

        /** Takes the request's own permit, after any filter that may set the header. */
        public CompletableFuture<Decision> charge(RateLimiter ofPlan, String subject) {
            Decision earlier = inOutage;
            if (earlier != null) {
                return completedFuture(earlier);
            }
            CompletableFuture<Decision> asked =
                    known ? acquire(ofPlan, subject) : reserve(ofPlan, subject, made -> own = made);
            return asked.thenApply(decision -> {
                charged = decision.isBacked() && decision.allowed();
                return noteOutage(decision);
            });
        }

        /** Settles by the status that the application gave. The future never fails. */
        public CompletableFuture<?> settle(int status) {
            CompletableFuture<?> settled = status == UNAUTHORIZED || status == FORBIDDEN ? reject() : accept(status);
            return settled.handle((done, failure) -> {
                if (failure != null) {
                    LOG.warn("A request's charge was not settled: {}", failure.getMessage());
                }
                return true;
            });
        }

        /** Settles a request that ended in an exception, which the server may yet answer with 401. */
        public CompletableFuture<?> settleWithoutStatus() {
            return settle(known && charged ? SERVER_ERROR : UNAUTHORIZED);
        }

        /**
         * The charge moves to the address, so that shared limits count the request once. That of a header which was accepted
         * before cannot be given back, so for that both pay.
         */
        private CompletableFuture<?> reject() {
            accepted.invalidate(header);
            CompletableFuture<Boolean> givenBack = giveBack(own);
            return prepaid != null || inOutage != null
                    ? givenBack
                    : givenBack.thenCompose(done -> acquire(limiter, rejections));
        }

        private CompletableFuture<?> accept(int status) {
            if (charged && status < FIRST_ERROR) {
                accepted.put(header, true);
            }
            return inOutage == null ? giveBack(prepaid) : completedFuture(true);
        }

        private CompletableFuture<Decision> prepay() {
            return reserve(limiter, rejections, made -> prepaid = made);
        }

        private Decision noteOutage(Decision decision) {
            if (!decision.isBacked()) {
                inOutage = decision;
            }
            return decision;
        }

        private CompletableFuture<Decision> acquire(RateLimiter from, String subject) {
            return style.call(() -> from.tryAcquire(subject), () -> from.async().tryAcquire(subject));
        }

        /** Gives the reservation to {@code keep} if the server has charged it. */
        private CompletableFuture<Decision> reserve(RateLimiter from, String subject, Consumer<Reservation> keep) {
            RateLimiter brief = from.withReservationLifetime(LONGEST_REQUEST);
            return style.call(
                            () -> brief.reserve(subject, 1), () -> brief.async().reserve(subject, 1))
                    .thenApply(reservation -> {
                        Decision decision = reservation.decision();
                        if (decision.isBacked() && decision.allowed()) {
                            keep.accept(reservation);
                        }
                        return decision;
                    });
        }

        private CompletableFuture<Boolean> giveBack(@Nullable Reservation reservation) {
            return reservation == null
                    ? completedFuture(false)
                    : style.call(
                            () -> reservation.settle(0),
                            () -> reservation.async().settle(0));
        }

        private static boolean hasOwnUsage(Decision decision) {
            return decision.limits().stream()
                    .anyMatch(status -> !status.limit().isShared()
                            && status.remaining() < status.limit().capacity());
        }
    }
}
