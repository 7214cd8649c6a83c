package dev.baton.routing.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.routing.Command;
import dev.baton.routing.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** When the loops of a closed driver are stopped. */
class NettyConnectionsTest {
    private final List<String> events = new ArrayList<>();

    static Stream<Named<Consumer<Connection>>> methods() {
        return Stream.of(
                Named.of("send", connection -> connection.send(Commands.PING)),
                Named.of("subscribe", connection -> connection.subscribe("channel", message -> {})),
                Named.of("onLost", connection -> connection.onLost(() -> {})),
                Named.of("close", Connection::close));
    }

    @ParameterizedTest
    @MethodSource("methods")
    void theyOutliveACallDuringWhichTheLastConnectionEnds(Consumer<Connection> method) {
        NettyConnections connections = new NettyConnections();
        Connection last = connections.open(() -> completedFuture(new EndsDuringACall()), open -> open.closed);
        connections.close(() -> events.add("the loops stop"));

        method.accept(last);

        assertThat(events).containsExactly("the connection ends", "the call uses the loop", "the loops stop");
    }

    private final class EndsDuringACall implements Connection {
        final CompletableFuture<Boolean> closed = new CompletableFuture<>();

        private CompletableFuture<List<Object>> call() {
            events.add("the connection ends");
            closed.complete(true);
            events.add("the call uses the loop");
            return new CompletableFuture<>();
        }

        @Override
        public CompletableFuture<List<Object>> send(Command command) {
            return call();
        }

        @Override
        public CompletableFuture<?> subscribe(String channel, Consumer<byte[]> listener) {
            return call();
        }

        @Override
        public void onLost(Runnable action) {
            call();
        }

        @Override
        public void close() {
            call();
        }
    }
}
