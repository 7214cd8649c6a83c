package dev.baton.core.store.redis;

import static com.google.common.base.Preconditions.checkArgument;

import dev.baton.Page;
import dev.baton.core.call.Reply;
import dev.baton.core.call.Route;
import dev.baton.core.store.ListingStore;
import dev.baton.internal.Checks;
import dev.baton.lua.Script;
import dev.baton.queue.ListedState;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The calls of {@code queue/list}. A cursor is that script's position, behind the state and a hash of the queue's key,
 * by which one from another list is refused.
 */
record RedisListingStore(QueueRoutes routes) implements ListingStore {
    private static final Pattern CURSOR = Pattern.compile("(.+-)([1-9]\\d?)-(\\d{1,16})-(\\d{1,16})");
    private static final long ANY_TIME = 0;

    private record Position(long range, long score, long number) {
        /** Stands for the list's start in a call, and for its end in a reply. */
        static final Position NONE = new Position(0, 0, 0);
    }

    @Override
    public void checkCursor(ListedState state, String cursor) {
        parse(state, cursor);
    }

    @Override
    public CompletableFuture<Listed> list(ListedState state, Optional<String> cursor, int max) {
        return list(
                state, max, ANY_TIME, 0, cursor.map(text -> parse(state, text)).orElse(Position.NONE));
    }

    @Override
    public CompletableFuture<Listed> listDeadAfter(long skip, int max) {
        long skipped = Math.min(skip, Integer.MAX_VALUE - 2L * Checks.MOST_ITEMS);
        return list(ListedState.DEAD, max, ANY_TIME, skipped, Position.NONE);
    }

    @Override
    public CompletableFuture<Listed> listDeadBy(long diedBy, String cursor, int max) {
        return list(ListedState.DEAD, max, diedBy, 0, parse(ListedState.DEAD, cursor));
    }

    private CompletableFuture<Listed> list(ListedState state, int max, long diedBy, long skip, Position start) {
        Route route = routes.to(
                Script.QUEUE_LIST,
                Route.Effect.READ,
                wordOf(state),
                max,
                diedBy,
                skip,
                start.range(),
                start.score(),
                start.number());
        return routes.call(route, reply -> read(state, reply));
    }

    private Listed read(ListedState state, Reply reply) {
        Position next = new Position(reply.number(), reply.number(), reply.number());
        Optional<String> cursor = next.equals(Position.NONE)
                ? Optional.empty()
                : Optional.of(prefixOf(state) + next.range() + "-" + next.score() + "-" + next.number());
        return new Listed(Page.of(MessageFormat.readFound(reply), cursor), reply.micros());
    }

    private Position parse(ListedState state, String cursor) {
        Matcher parts = CURSOR.matcher(Checks.name("cursor", cursor));
        checkArgument(
                parts.matches() && parts.group(1).equals(prefixOf(state)),
                "\"%s\" is not a cursor from a page of the %s messages of %s",
                cursor,
                state,
                routes.base());
        return new Position(
                Long.parseLong(parts.group(2)), Long.parseLong(parts.group(3)), Long.parseLong(parts.group(4)));
    }

    private String prefixOf(ListedState state) {
        return wordOf(state) + "-" + Integer.toHexString(routes.key().hashCode()) + "-";
    }

    private static String wordOf(ListedState state) {
        return switch (state) {
            case READY -> "ready";
            case DELAYED -> "delayed";
            case RETRYING -> "retrying";
            case IN_FLIGHT -> "in_flight";
            case DEAD -> "dead";
        };
    }
}
