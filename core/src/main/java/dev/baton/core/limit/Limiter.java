package dev.baton.core.limit;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.baton.core.call.Call;
import dev.baton.core.call.CallPath;
import dev.baton.core.call.Handover;
import dev.baton.core.call.Reply;
import dev.baton.core.call.Request;
import dev.baton.core.call.Route;
import dev.baton.internal.Checks;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.lua.Script;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** A limiter's handle. A subject has one key for each limit, named by the limit's algorithm and period. */
public final class Limiter implements RateLimiter {
    private static final int MOST_LIMITS = 16;

    private final CallPath path;
    private final String name;
    private final List<String> parts = new ArrayList<>();
    private final List<String> args = new ArrayList<>();
    private final Limit smallest;
    private final int slidingWindows;

    public Limiter(CallPath path, String name, List<Limit> limits) {
        this.path = path;
        this.name = Checks.name("limiter name", name);
        Checks.count("the number of limits", limits.size(), MOST_LIMITS);
        for (Limit limit : limits) {
            String algorithm = switch (limit.algorithm()) {
                case FIXED_WINDOW -> "f";
                case SLIDING_WINDOW -> "s";
                case TOKEN_BUCKET -> "b";
            };
            String part = ":" + algorithm + limit.period().toMillis();
            if (parts.contains(part)) {
                throw new IllegalArgumentException("Two limits have the same algorithm and period: "
                        + limits.get(parts.indexOf(part)) + " and " + limit + ". Keep the smaller");
            }
            parts.add(part);
            args.addAll(List.of(
                    algorithm, Long.toString(limit.amount()), Long.toString(MICROSECONDS.convert(limit.period()))));
        }
        smallest = Collections.min(limits, Comparator.comparingLong(Limit::amount));
        slidingWindows = Collections.frequency(args, "s");
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Decision tryAcquire(String subject, long permits) {
        return Handover.join(acquire(subject, permits));
    }

    @Override
    public Async async() {
        return (subject, permits) -> path.handover().async(acquire(subject, permits));
    }

    @Override
    public String toString() {
        return "limiter \"" + name + "\"";
    }

    private Call<Decision> acquire(String subject, long permits) {
        String key = path.keys().key("limit", name, Checks.name("subject", subject));
        if (permits > smallest.amount()) {
            throw new IllegalArgumentException(
                    permits + " permits can never be granted by " + this + ", which has a " + smallest);
        }
        Checks.count("permits", permits, smallest.amount());
        List<String> keys = new ArrayList<>(parts.size());
        parts.forEach(part -> keys.add(key + part));
        return path.call(new Acquire(
                new Route(Script.LIMIT_ACQUIRE, Route.Effect.REPEATABLE, "limiter", name, keys, args), permits));
    }

    private final class Acquire extends Call<Decision> {
        private final long permits;

        Acquire(Route route, long permits) {
            super(route);
            this.permits = permits;
        }

        @Override
        protected void encode(Request request) {
            request.arg(permits);
        }

        @Override
        protected Decision decode(Reply reply) {
            long remaining = reply.number();
            Duration wait = Duration.ofMillis((reply.number() + 999) / 1000);
            return wait.isZero()
                    ? Decision.allow(remaining)
                    : Decision.deny(remaining, wait.compareTo(Checks.LONGEST) < 0 ? wait : Checks.LONGEST);
        }

        /** A sliding window that denies several permits searches for when they come back. */
        @Override
        protected int entries() {
            return 1 + slidingWindows * (Long.SIZE - Long.numberOfLeadingZeros(permits - 1));
        }
    }
}
