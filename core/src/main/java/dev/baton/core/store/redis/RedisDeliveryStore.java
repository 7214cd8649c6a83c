package dev.baton.core.store.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.core.call.Call;
import dev.baton.core.call.CallPath;
import dev.baton.core.call.Reply;
import dev.baton.core.call.Request;
import dev.baton.core.call.Route;
import dev.baton.core.store.DeliveryStore;
import dev.baton.core.store.PreparedCall;
import dev.baton.core.store.Settlement;
import dev.baton.core.store.StoredMessage;
import dev.baton.lua.Script;
import dev.baton.queue.QueueOptions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The calls that claim a queue's messages, and extend and settle their deliveries. */
final class RedisDeliveryStore implements DeliveryStore {
    /** How many messages a claim looks through when it is to look far. */
    private static final int FAR = 200;

    private static final int WORK_OF_A_SETTLEMENT = 2;

    /** It is more than the server's share, so that a busy worker handles one batch while the server runs the next. */
    private static final int WORK_OF_THE_NEXT_CLAIM = 3;

    /** In place of the number of claimed messages. */
    private static final long ASK_AGAIN = -1;

    /** In place of when the next message is due. */
    private static final long NEVER_DUE = 0;

    /** In place of the number, and of the claim, of the delivery that a claim acknowledges. */
    private static final String NO_DELIVERY = "";

    private final CallPath path;
    private final Keyspace keys;
    private final String key;
    private final DeclaredLimits limits;
    private final Route claims;
    private final Route settles;
    private final Route extensions;
    private final int ownAttempts;

    private volatile int attemptsAllowed;

    RedisDeliveryStore(
            QueueRoutes routes, Keyspace keys, String clientId, QueueOptions options, DeclaredLimits limits) {
        this.keys = keys;
        this.limits = limits;
        ownAttempts = options.maxAttempts();
        attemptsAllowed = ownAttempts;
        path = routes.path();
        key = routes.key();
        claims = routes.to(
                Script.QUEUE_CLAIM,
                Route.Effect.WITH_RECEIPT,
                clientId,
                options.visibilityTimeout().toMillis(),
                limits.text(),
                options.maxAttempts());
        settles = routes.to(Script.QUEUE_SETTLE, Route.Effect.RELEASE, options.maxAttempts());
        extensions = routes.to(Script.QUEUE_EXTEND, Route.Effect.RENEWAL);
    }

    @Override
    public PreparedCall<Claimed> claim(int count, Duration wakeFor, boolean looksFar) {
        return claim(request -> request.arg(count).arg(wakeFor).arg(NO_DELIVERY).arg(NO_DELIVERY), looksFar, count);
    }

    @Override
    public PreparedCall<Claimed> ackAndClaim(StoredMessage message) {
        return claim(
                request ->
                        request.arg(1).arg(Duration.ZERO).arg(message.number()).arg(message.claim()),
                false,
                workOfSettling(message) + WORK_OF_THE_NEXT_CLAIM);
    }

    private PreparedCall<Claimed> claim(Consumer<Request> poll, boolean looksFar, int work) {
        Call<Claimed> call = new Call<>(claims, poll, this::readClaimed)
                .headed(request -> request.arg(looksFar ? FAR : 0))
                .weighing(work, 0);
        return new UnsentCall<>(call, path::send);
    }

    private Claimed readClaimed(Reply reply) {
        attemptsAllowed = limits.compareWithStored(reply).orElse(ownAttempts);
        boolean hasAcknowledged = reply.flag();
        long found = reply.number();
        if (found == ASK_AGAIN) {
            return new Claimed(Claimed.Kind.ASK_AGAIN, List.of(), OptionalLong.empty(), hasAcknowledged);
        } else if (found > 0) {
            List<StoredMessage> messages = reply.list(found, MessageFormat::readDelivered);
            return new Claimed(Claimed.Kind.MESSAGES, messages, OptionalLong.empty(), hasAcknowledged);
        }
        long dueMillis = reply.number();
        OptionalLong nextDue = dueMillis == NEVER_DUE
                ? OptionalLong.empty()
                : OptionalLong.of(reply.clock().nanosUntil(MILLISECONDS.toMicros(dueMillis)));
        return new Claimed(Claimed.Kind.NOTHING_DUE, List.of(), nextDue, hasAcknowledged);
    }

    @Override
    public int attemptsAllowed() {
        return attemptsAllowed;
    }

    @Override
    public PreparedCall<Boolean> settle(StoredMessage message, Settlement settlement) {
        List<String> words = wordsOf(settlement);
        Optional<byte[]> result = resultOf(settlement);
        Consumer<Request> encode = request -> {
            request.key(keys.receipt(key, MessageFormat.callIn(message.claim()) + "." + message.number()))
                    .arg(words.get(0))
                    .arg(message.number())
                    .arg(message.claim());
            words.subList(1, words.size()).forEach(request::arg);
            result.ifPresent(request::arg);
        };
        int bytes = result.map(each -> each.length).orElse(0);
        for (String word : words) {
            bytes += word.length();
        }
        return new UnsentCall<>(
                new Call<>(settles, encode, Reply::flag).weighing(workOfSettling(message), bytes), path::send);
    }

    @SuppressWarnings("ByteBufferBackingArray") // it wraps the whole result
    private static Optional<byte[]> resultOf(Settlement settlement) {
        return settlement instanceof Settlement.AckWithResult ack
                ? Optional.of(ack.result().array())
                : Optional.empty();
    }

    private static int workOfSettling(StoredMessage message) {
        return WORK_OF_A_SETTLEMENT
                + (message.group().isPresent() ? MessageFormat.WORK_OF_A_GROUP : 0)
                + (message.isResultKept() ? MessageFormat.WORK_OF_A_FEATURE : 0)
                + (message.batch().isPresent() ? MessageFormat.WORK_OF_A_FEATURE : 0);
    }

    /** Returns the action, and then its details. */
    private static List<String> wordsOf(Settlement settlement) {
        if (settlement instanceof Settlement.Retry retry) {
            return List.of("retry", retry.reason(), millis(retry.delay()));
        } else if (settlement instanceof Settlement.DeadLetter dead) {
            return List.of("dead", dead.reason());
        } else if (settlement instanceof Settlement.Defer defer) {
            return List.of("defer", millis(defer.delay()));
        } else if (settlement instanceof Settlement.DeferGroup defer) {
            return List.of("hold", millis(defer.delay()));
        } else if (settlement instanceof Settlement.AckWithResult) {
            return List.of("result");
        }
        return List.of(settlement instanceof Settlement.Ack ? "ack" : "back");
    }

    private static String millis(Duration time) {
        return Long.toString(time.toMillis());
    }

    @Override
    public CompletableFuture<Boolean> extend(StoredMessage message, Duration time) {
        return path.send(new Call<>(
                extensions,
                request -> request.arg(message.number()).arg(message.claim()).arg(time.toMillis()),
                Reply::flag));
    }
}
