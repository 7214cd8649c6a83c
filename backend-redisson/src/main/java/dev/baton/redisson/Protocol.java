package dev.baton.redisson;

import dev.baton.routing.Command;
import dev.baton.routing.Failures;
import dev.baton.spi.MaybeSentException;
import dev.baton.spi.ServerErrorException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.redisson.client.RedisAskException;
import org.redisson.client.RedisConnectionException;
import org.redisson.client.RedisOutOfMemoryException;
import org.redisson.client.RedisRedirectException;
import org.redisson.client.RedisTimeoutException;
import org.redisson.client.WriteRedisConnectionException;
import org.redisson.client.protocol.RedisCommand;
import org.redisson.client.protocol.decoder.ObjectListReplayDecoder;

/** Commands in Redisson's terms, and its failures in the SPI's. */
final class Protocol {
    /** What Redisson puts between the server's text and its own, which goes on to list the arguments. */
    private static final String END_OF_REPLY = ". channel: ";

    private Protocol() {}

    static RedisCommand<List<Object>> encode(Command command) {
        return new RedisCommand<>(command.name(), new ObjectListReplayDecoder<>());
    }

    @SuppressWarnings("unchecked")
    static List<Object> decode(@Nullable Object reply) {
        return reply instanceof List<?> list ? (List<Object>) list : Collections.singletonList(reply);
    }

    /** Never keeps a Redisson exception as the cause, because its message may list the arguments. */
    static RuntimeException translate(Throwable failure) {
        if (failure instanceof ServerErrorException translated) {
            return translated;
        }
        if (failure instanceof RedisRedirectException redirect) {
            String host = redirect.getUrl().getHost().replaceAll("[\\[\\]]", "");
            return Failures.serverError((failure instanceof RedisAskException ? "ASK " : "MOVED ") + redirect.getSlot()
                    + " " + host + ":" + redirect.getUrl().getPort());
        }
        String message = String.valueOf(failure.getMessage());
        int end = message.indexOf(END_OF_REPLY);
        if (end < 0
                || failure instanceof RedisTimeoutException
                || failure instanceof RedisConnectionException
                || failure instanceof WriteRedisConnectionException) {
            Throwable root = Failures.root(failure);
            boolean fromRedisson = root.getClass().getName().startsWith("org.redisson.");
            return new MaybeSentException(
                    "Redisson has no reply: " + (fromRedisson ? root.getClass().getName() : root),
                    fromRedisson ? null : root);
        }
        String code = failure instanceof RedisOutOfMemoryException ? "OOM " : ""; // The one that Redisson cuts off.
        return Failures.serverError(code + message.substring(0, end));
    }
}
