package dev.baton.core.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.Baton;
import dev.baton.DataLoss;
import dev.baton.core.watch.PrimaryWatch;
import dev.baton.spi.Administrator;
import dev.baton.spi.internal.SimulatedTime;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** What a client has found out about its servers, whichever risks it has accepted. It is for Baton's own tools. */
public final class Diagnostics {
    private final ClientParts parts;

    public Diagnostics(Baton baton) {
        parts = ((Client) baton).parts;
    }

    /** Returns what messages call the server, which has no password in it. */
    public String server() {
        return parts.settings.server();
    }

    public String keyPrefix() {
        return parts.settings.keyPrefix();
    }

    public Set<DataLoss> acceptedLosses() {
        return parts.settings.acceptedLosses();
    }

    /** Returns the client's backend, if that can send plain commands to the primaries. */
    public Optional<Administrator> administrator() {
        return parts.backend instanceof Administrator admin ? Optional.of(admin) : Optional.empty();
    }

    /** Returns whether the server is a stand-in within this process, as the embedded one is. */
    public boolean isServerSimulated() {
        return parts.backend instanceof SimulatedTime;
    }

    /** Its answer is why hints do not arrive, or nothing if they do. It fails if that is not known in time. */
    public CompletableFuture<Optional<String>> whyNoHints(Duration patience) {
        return parts.hintCheck.firstVerdict().copy().orTimeout(patience.toMillis(), MILLISECONDS);
    }

    /** Its answer is how many replicas the clients of a key's primary expect it to have. */
    public CompletableFuture<Integer> expectedReplicas(String key) {
        return parts.watches
                .locate(key)
                .thenCompose(PrimaryWatch::nextCheck)
                .thenApply(state -> state.marker().replicas().count());
    }

    /** Returns for how much longer some primary grants no lock, while holders restore their leases. */
    public Duration pauseLeft() {
        return Duration.ofNanos(parts.watches.longestPauseLeft());
    }
}
