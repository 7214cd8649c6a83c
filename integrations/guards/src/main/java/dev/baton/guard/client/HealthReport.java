package dev.baton.guard.client;

import dev.baton.Baton;
import dev.baton.BatonException;
import dev.baton.ConnectionState;
import dev.baton.ConnectionState.Problem;
import dev.baton.ConnectionState.Reason;
import dev.baton.ConnectionState.Status;
import java.util.List;
import java.util.Map;

/**
 * What a health check says. A degraded client is UP, so that a service which
 * works stays in rotation.
 *
 * @param status UP or DOWN
 * @param details the connection's state, and the list of its problems
 */
public record HealthReport(String status, Map<String, Object> details) {
    /** The state shows a failure only once it has lasted a second, so a read is tried too while it shows none. */
    public static HealthReport of(Baton baton) {
        try {
            if (!explainsFailure(baton.state())) {
                baton.counter("health").get();
            }
        } catch (BatonException e) {
            if (!explainsFailure(baton.state())) {
                return of(new ConnectionState(
                        Status.DOWN, List.of(new Problem(Reason.UNAVAILABLE, String.valueOf(e.getMessage())))));
            }
        }
        return of(baton.state());
    }

    private static boolean explainsFailure(ConnectionState state) {
        return state.status() == Status.DOWN || state.has(Reason.UNAVAILABLE) || state.has(Reason.MISCONFIGURED);
    }

    private static HealthReport of(ConnectionState state) {
        List<String> problems = state.problems().stream().map(Problem::toString).toList();
        return new HealthReport(
                state.status() == Status.DOWN ? "DOWN" : "UP",
                Map.of("state", state.status().name(), "problems", problems));
    }
}
