package dev.baton.lettuce;

import dev.baton.routing.Failures;
import io.lettuce.core.RedisConnectionException;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Connects through a client that logs in by itself. Lettuce closes a refused connection before it records why, so now
 * and then it reports only the closing, and a wrong password would pass for an outage.
 */
final class Login {
    private static final int ATTEMPTS = 3;
    private static final Set<String> NO_REASON =
            Set.of("Connection closed prematurely", "RedisHandshakeHandler not registered");

    private Login() {}

    static LettuceConnection attempt(Supplier<LettuceConnection> connect) {
        for (int attempt = 1; ; attempt++) {
            try {
                return connect.get();
            } catch (RedisConnectionException e) {
                if (attempt == ATTEMPTS
                        || !NO_REASON.contains(String.valueOf(Failures.root(e).getMessage()))) {
                    throw e;
                }
            }
        }
    }
}
