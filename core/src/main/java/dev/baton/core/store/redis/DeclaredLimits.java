package dev.baton.core.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.CacheBuilder;
import dev.baton.core.call.Reply;
import dev.baton.core.store.ObjectName;
import dev.baton.queue.QueueOptions;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.OptionalInt;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The limits that one handle sets, of those that are stored with a queue. The stored ones count, so a handle that sets
 * others has a warning logged.
 */
final class DeclaredLimits {
    private static final Logger LOG = LoggerFactory.getLogger(DeclaredLimits.class);
    private static final int NOT_SET = 0;
    private static final int MOST_WARNINGS_REMEMBERED = 1000;

    private final ObjectName queue;
    private final int attempts;
    private final int groupConcurrency;
    private final String text;
    private final Set<String> warnings;

    /** {@code warnings} are those that the client has logged. Its handles share them, since they may be short-lived. */
    DeclaredLimits(ObjectName queue, QueueOptions options, Set<String> warnings) {
        this.queue = queue;
        this.warnings = warnings;
        attempts = options.setsMaxAttempts() ? options.maxAttempts() : NOT_SET;
        groupConcurrency = options.groupConcurrency().orElse(NOT_SET);
        text = attempts + " " + groupConcurrency;
    }

    static Set<String> newWarnings() {
        return Collections.newSetFromMap(CacheBuilder.newBuilder()
                .maximumSize(MOST_WARNINGS_REMEMBERED)
                .<String, Boolean>build()
                .asMap());
    }

    /** Returns them as the scripts take them. */
    String text() {
        return text;
    }

    /** Returns a limit that a script has given. */
    static OptionalInt unlessNotSet(long limit) {
        return limit == NOT_SET ? OptionalInt.empty() : OptionalInt.of(Math.toIntExact(limit));
    }

    /**
     * Reads the stored limits from the start of a reply, and compares these with them. Returns the limit on attempts that
     * takes the place of this handle's, if there is one.
     */
    OptionalInt compareWithStored(Reply reply) {
        String stored = reply.header(String.class, Reply::text);
        if (stored.isEmpty() || stored.equals(text)) {
            return OptionalInt.empty();
        }
        ByteBuffer numbers = ByteBuffer.wrap((stored + " ").getBytes(UTF_8));
        long storedAttempts = Texts.number(numbers);
        warnIfOverruled("max attempts", attempts, storedAttempts);
        warnIfOverruled("group concurrency", groupConcurrency, Texts.number(numbers));
        return unlessNotSet(storedAttempts);
    }

    private void warnIfOverruled(String limit, long own, long stored) {
        if (own != NOT_SET && stored != NOT_SET && own != stored) {
            String warning = "A handle of the " + queue + " sets " + limit + " to " + own + ", but obeys the " + stored
                    + " that is stored with the queue. To change that for every handle, call storeLimits() on this one";
            if (warnings.add(warning)) {
                LOG.warn("{}", warning);
            }
        }
    }
}
