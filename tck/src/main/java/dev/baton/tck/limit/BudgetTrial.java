package dev.baton.tck.limit;

import static dev.baton.limit.Limit.fixedWindow;
import static dev.baton.limit.Limit.slidingWindow;
import static dev.baton.limit.Limit.tokenBucket;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.baton.Baton;
import dev.baton.limit.Cost;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import dev.baton.limit.LimitStatus;
import dev.baton.limit.RateLimiter;
import dev.baton.limit.Reservation;
import dev.baton.tck.history.History;
import dev.baton.tck.history.Model.Effect;
import dev.baton.tck.history.Operation;
import dev.baton.tck.history.Property;
import dev.baton.tck.history.Trial;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Tuple;

/**
 * Every operation of a limiter, by two subjects that have limits of their own and draw on a shared one, against a model
 * that adds and subtracts. The periods are too long to matter.
 */
final class BudgetTrial implements Trial<BudgetTrial.Step> {
    private static final Duration YEAR = Duration.ofDays(365);
    private static final long REQUESTS = 12;
    private static final long TOKENS = 30;
    private static final long TOGETHER = 20;
    private static final List<Limit> LIMITS = List.of(
            slidingWindow(REQUESTS, YEAR),
            tokenBucket(TOKENS, YEAR).counting("tokens"),
            fixedWindow(TOGETHER, YEAR).shared());

    enum Verb {
        ACQUIRE,
        ACQUIRE_COST,
        WAIT,
        RESERVE,
        SETTLE,
        PEEK,
        BLOCK,
        RESET
    }

    record Step(Verb verb, String subject, int permits, int tokens) {
        Cost cost() {
            return Cost.of(permits).and("tokens", tokens);
        }
    }

    private record Subject(long requests, long tokens, boolean isBlocked) {
        static final Subject NEW = new Subject(0, 0, false);
    }

    /** {@code unsettled} has the step that made each reservation, by its number. */
    record State(Map<String, Subject> subjects, long together, Map<Integer, Step> unsettled) {
        private Subject of(String subject) {
            return subjects.getOrDefault(subject, Subject.NEW);
        }

        private State with(String subject, Subject changed) {
            return new State(Operation.with(subjects, subject, changed), together, unsettled);
        }

        private State withUnsettled(Map<Integer, Step> changed) {
            return new State(subjects, together, ImmutableMap.copyOf(changed));
        }

        State charge(String subject, long permits, long tokens) {
            Subject own = of(subject);
            return new State(subjects, together + permits, unsettled)
                    .with(subject, new Subject(own.requests + permits, own.tokens + tokens, own.isBlocked));
        }

        boolean allows(String subject, long permits, long tokens) {
            Subject own = of(subject);
            return !own.isBlocked
                    && own.requests + permits <= REQUESTS
                    && own.tokens + tokens <= TOKENS
                    && together + permits <= TOGETHER;
        }

        Answer answer(String subject, boolean allowed) {
            Subject own = of(subject);
            return new Answer(
                    allowed,
                    own.isBlocked,
                    List.of(
                            Math.max(0, REQUESTS - own.requests),
                            Math.max(0, TOKENS - own.tokens),
                            Math.max(0, TOGETHER - together)));
        }
    }

    private record Answer(boolean allowed, boolean isBlocked, List<Long> remaining) {
        static Answer of(Decision decision) {
            return new Answer(
                    decision.allowed(),
                    decision.isBlocked(),
                    decision.limits().stream().map(LimitStatus::remaining).toList());
        }
    }

    private record Exported(int number, String text) {}

    private final String name;
    private final Trial<Operation<State>> operations;
    private final AtomicInteger numbers = new AtomicInteger();
    private final List<Exported> exported = new CopyOnWriteArrayList<>();

    BudgetTrial(String name, History<Operation<State>> history) {
        this.name = name;
        operations = Operation.trial(name, history, new State(Map.of(), 0, Map.of()));
    }

    static Arbitrary<Step> steps() {
        Arbitrary<Verb> verbs = Arbitraries.frequency(
                Tuple.of(2, Verb.ACQUIRE),
                Tuple.of(2, Verb.ACQUIRE_COST),
                Tuple.of(2, Verb.WAIT),
                Tuple.of(7, Verb.RESERVE),
                Tuple.of(8, Verb.SETTLE),
                Tuple.of(2, Verb.PEEK),
                Tuple.of(1, Verb.BLOCK),
                Tuple.of(2, Verb.RESET));
        return Combinators.combine(
                        verbs, Arbitraries.of("ann", "bob"), Arbitraries.of(1, 1, 2, 3), Arbitraries.of(0, 1, 4, 9))
                .as(Step::new);
    }

    @Override
    public void perform(Baton client, int thread, Step step) {
        operations.perform(client, thread, operation(step));
    }

    @Override
    public void check(Baton observer) {
        List.of("ann", "bob")
                .forEach(subject -> perform(observer, Property.OBSERVER, new Step(Verb.PEEK, subject, 1, 1)));
        operations.check(observer);
    }

    private Operation<State> operation(Step step) {
        String subject = step.subject;
        String label = step.toString();
        return switch (step.verb) {
            case ACQUIRE ->
                new Operation<>(
                        label,
                        (client, any) -> Answer.of(limiter(client).tryAcquire(subject, step.permits)),
                        state -> take(state, subject, step.permits, step.permits));
            case ACQUIRE_COST ->
                new Operation<>(
                        label,
                        (client, any) -> Answer.of(limiter(client).tryAcquire(subject, step.cost())),
                        state -> take(state, subject, step.permits, step.tokens));
            case WAIT ->
                new Operation<>(
                        label,
                        (client, any) ->
                                Answer.of(limiter(client).tryAcquireWithin(subject, step.cost(), Duration.ofMillis(1))),
                        state -> take(state, subject, step.permits, step.tokens));
            case RESERVE -> reserve(step);
            case SETTLE -> exported.isEmpty() ? reserve(step) : settle(step);
            case PEEK ->
                new Operation<>(
                        label,
                        (client, any) -> Answer.of(limiter(client).peek(subject)),
                        state -> new Effect<>(state, state.answer(subject, state.allows(subject, 1, 1))));
            case BLOCK ->
                new Operation<>(
                        label,
                        (client, any) -> done(() -> limiter(client).blockFor(subject, YEAR)),
                        state -> new Effect<>(
                                state.with(
                                        subject,
                                        new Subject(state.of(subject).requests, state.of(subject).tokens, true)),
                                "done"));
            case RESET ->
                new Operation<>(
                        label,
                        (client, any) -> done(() -> limiter(client).reset(subject)),
                        state -> new Effect<>(
                                state.with(subject, Subject.NEW)
                                        .withUnsettled(Maps.filterValues(
                                                state.unsettled, made -> !made.subject.equals(subject))),
                                "done"));
        };
    }

    private Operation<State> reserve(Step step) {
        int number = numbers.incrementAndGet();
        return new Operation<>(
                "reservation " + number + " of " + step.cost() + " for " + step.subject,
                (client, any) -> {
                    Reservation reservation = limiter(client).reserve(step.subject, step.cost());
                    if (reservation.decision().allowed()) {
                        exported.add(new Exported(number, reservation.export()));
                    }
                    return Answer.of(reservation.decision());
                },
                state -> take(
                        state.allows(step.subject, step.permits, step.tokens)
                                ? state.withUnsettled(Operation.with(state.unsettled, number, step))
                                : state,
                        step.subject,
                        step.permits,
                        step.tokens));
    }

    /** Settles one of the latest reservations, whichever client has made it, and whether or not it has been settled. */
    private Operation<State> settle(Step step) {
        Exported one = exported.get(Math.max(0, exported.size() - 1 - step.tokens % 3));
        long permits = step.permits - 1L;
        Cost actual = Cost.of(permits).and("tokens", step.tokens);
        return new Operation<>(
                "settle " + one.number + " with " + actual,
                (client, any) -> client.importReservation(one.text).settle(actual),
                state -> {
                    Step made = state.unsettled.get(one.number);
                    return made == null
                            ? new Effect<>(state, false)
                            : new Effect<>(
                                    state.charge(made.subject, permits - made.permits, (long) step.tokens - made.tokens)
                                            .withUnsettled(
                                                    Maps.filterKeys(state.unsettled, number -> number != one.number)),
                                    true);
                });
    }

    private static Effect<State> take(State state, String subject, long permits, long tokens) {
        boolean allowed = state.allows(subject, permits, tokens);
        State next = allowed ? state.charge(subject, permits, tokens) : state;
        return new Effect<>(next, next.answer(subject, allowed));
    }

    private static String done(Runnable call) {
        call.run();
        return "done";
    }

    private RateLimiter limiter(Baton client) {
        return client.limiter(name, LIMITS);
    }
}
