package dev.baton.core.store.redis;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.baton.Page;
import dev.baton.core.call.Call;
import dev.baton.core.call.Reply;
import dev.baton.core.call.Route;
import dev.baton.core.store.EncodedMessage;
import dev.baton.core.store.ScheduleStore;
import dev.baton.lua.Script;
import dev.baton.queue.ScheduleStatus;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The calls to {@code queue/tick} and {@code queue/schedule_*}. */
record RedisScheduleStore(QueueRoutes routes, String clientId) implements ScheduleStore {
    /** What the key of a schedule's next tick has between the queue's first key and the schedule's name. */
    static final String NEXT_TICK = ":schedule:";

    private static final long NO_TICK = 0;

    // A schedule's settings are one of these, and then its description.
    private static final char SKIPS = 's';
    private static final char MAKES_UP = 'm';

    /** By the script's codes. */
    private static final Standing[] STANDINGS = {Standing.CURRENT, Standing.SUPERSEDED, Standing.REMOVED};

    private record Status(
            String name,
            Optional<String> description,
            boolean skipsMissedTicks,
            Optional<Instant> nextTick,
            Optional<Instant> lastTick,
            boolean isRunning,
            Instant lastHeard)
            implements ScheduleStatus {}

    @Override
    public CompletableFuture<Reading> declare(Declarer declarer, long rank) {
        Route route = withDirectories(declarer.schedule())
                .to(
                        Script.QUEUE_SCHEDULE_DECLARE,
                        Route.Effect.REPEATABLE,
                        declarer.schedule(),
                        declarer.fingerprint(),
                        idOf(declarer),
                        rank,
                        declarer.replaces() ? 1 : 0,
                        (declarer.skipsMissedTicks() ? SKIPS : MAKES_UP)
                                + declarer.description().orElse(""));
        return routes.call(
                route,
                reply -> new Reading(
                        reply.oneOf(STANDINGS),
                        reply.number(),
                        readTick(reply),
                        reply.number(),
                        MICROSECONDS.toMillis(reply.micros())));
    }

    @Override
    public CompletableFuture<Boolean> advance(
            Declarer declarer, Reading reading, OptionalLong following, OptionalLong owed, EncodedMessage message) {
        Route route = routes.to(
                Script.QUEUE_TICK,
                Route.Effect.REPEATABLE,
                declarer.schedule(),
                declarer.fingerprint(),
                reading.nextTick().orElse(NO_TICK),
                reading.now(),
                following.orElse(NO_TICK),
                owed.orElse(NO_TICK));
        return routes.path()
                .submitAlone(new Call<>(
                        route,
                        request -> {
                            request.key(tickKey(declarer.schedule()));
                            schedules().forEach(request::key);
                            MessageFormat.write(message, request);
                        },
                        Reply::flag));
    }

    /** A declarer that is not heard of is forgotten anyway, so this counts as a read, and waits for no replica. */
    @Override
    public CompletableFuture<?> leave(Declarer declarer) {
        Route route = withDirectories(declarer.schedule())
                .to(Script.QUEUE_SCHEDULE_LEAVE, Route.Effect.READ, declarer.fingerprint(), idOf(declarer));
        return routes.path().sendAlone(new Call<>(route, request -> {}, reply -> true));
    }

    @Override
    public CompletableFuture<Boolean> remove(String schedule) {
        return routes.call(
                withDirectories(schedule).to(Script.QUEUE_SCHEDULE_REMOVE, Route.Effect.WITH_RECEIPT, schedule),
                Reply::flag);
    }

    @Override
    public CompletableFuture<Page<ScheduleStatus>> list(String cursor, int max) {
        return routes.call(
                withKeys(directories()).to(Script.QUEUE_SCHEDULE_LIST, Route.Effect.READ, cursor, max),
                reply -> DirectoryFormat.readPage(reply, RedisScheduleStore::readStatus));
    }

    private static ScheduleStatus readStatus(Reply reply) {
        String name = reply.text();
        Optional<Instant> next = toInstant(readTick(reply));
        Optional<Instant> last = toInstant(readTick(reply));
        boolean isRunning = reply.flag();
        Instant heard = Instant.ofEpochMilli(reply.number());
        String settings = reply.text();
        Optional<String> description = Optional.of(settings.substring(1)).filter(text -> !text.isEmpty());
        return new Status(name, description, settings.charAt(0) == SKIPS, next, last, isRunning, heard);
    }

    private static OptionalLong readTick(Reply reply) {
        long tick = reply.number();
        return tick == NO_TICK ? OptionalLong.empty() : OptionalLong.of(tick);
    }

    private static Optional<Instant> toInstant(OptionalLong millis) {
        return millis.stream().mapToObj(Instant::ofEpochMilli).findFirst();
    }

    private String idOf(Declarer declarer) {
        return clientId + "." + declarer.number();
    }

    private Route withDirectories(String schedule) {
        return withKeys(Stream.concat(Stream.of(tickKey(schedule)), directories()));
    }

    private Route withKeys(Stream<String> keys) {
        return Route.of(
                Script.QUEUE_SCHEDULE_LIST, Route.Effect.READ, routes.base().subject(), keys.toList());
    }

    private String tickKey(String schedule) {
        return routes.key() + NEXT_TICK + schedule;
    }

    private Stream<String> directories() {
        return Stream.concat(schedules().stream(), DirectoryFormat.keys(routes.key() + ":declarers").stream());
    }

    private List<String> schedules() {
        return DirectoryFormat.keys(routes.key() + ":schedules");
    }
}
