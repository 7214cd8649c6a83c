package dev.baton.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseOptions;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.WorkQueue;
import dev.baton.spi.Backend;
import dev.baton.spi.ServerErrorException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EmbeddedServerTest {
    private final EmbeddedServer server = EmbeddedServer.create();

    @Test
    void theClockDrivesLeasesAsWellAsTheServer() {
        try (Baton baton = server.builder().connect()) {
            Lease renewing = baton.lock("renewing").acquire();
            Lease fixed = baton.lock("fixed", LeaseOptions.fixedTerm(Duration.ofMinutes(10)))
                    .acquire();
            WorkQueue<String> queue = baton.queue("later", PayloadCodec.utf8());
            queue.sendAfter("reminder", Duration.ofMinutes(10));

            server.advance(Duration.ofMinutes(9));
            assertThat(fixed.isHeld()).isTrue();
            assertThat(queue.poll()).isEmpty();

            server.advance(Duration.ofMinutes(1));
            assertThat(fixed.isHeld()).isFalse();
            assertThat(baton.lock("fixed").tryAcquire()).isPresent();
            assertThat(renewing.isHeld()).isTrue();
            assertThat(baton.lock("renewing").tryAcquire()).isEmpty();
            assertThat(queue.poll().orElseThrow().payload()).isEqualTo("reminder");
        }
    }

    @Test
    void aNamedServerIsSharedAndOutlivesItsClients() {
        try (Baton first = Baton.connect("embedded:shared")) {
            first.counter("views").add(-7);
        }
        try (Baton second = EmbeddedServer.named("shared").builder().connect();
                Baton other = Baton.connect("embedded:other")) {
            assertThat(second.counter("views").get()).isEqualTo(-7);
            assertThat(other.counter("views").get()).isZero();
        }
    }

    @Test
    void anUnnamedServerIsPrivate() {
        try (Baton first = Baton.connect("embedded:");
                Baton second = Baton.connect("embedded:")) {
            RateLimiter limiter = first.limiter("api", Limit.tokenBucket(1, Duration.ofHours(1)));
            assertThat(limiter.tryAcquire("user").allowed()).isTrue();
            assertThat(limiter.tryAcquire("user").allowed()).isFalse();
            assertThat(second.limiter("api", Limit.tokenBucket(1, Duration.ofHours(1)))
                            .tryAcquire("user")
                            .allowed())
                    .isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "redis.call('XADD', 'k', '*', 'a', 'b') | lacks the command XADD",
                "redis.call('HRANDFIELD', 'k')      | lacks the command HRANDFIELD",
                "redis.call('LPOS', 'k', 'v', 'RANK', 2) | lacks the command LPOS with RANK",
                "return bit.band(1, 2) | lacks Lua's 'bit'",
                "os.exit() | lacks Lua's 'os'",
                "java.import('java.lang.System') | nonexistent global variable 'java'",
                "return { | near '<eof>'"
            })
    void whatItLacksIsAnErrorThatNamesIt(String script, String message) {
        try (Backend backend = new EmbeddedBackend(server.newInstance())) {
            assertThatThrownBy(backend.eval(script, List.of(new byte[] {'k'}), List.of())::join)
                    .hasCauseInstanceOf(ServerErrorException.class)
                    .hasMessageContaining(message);
        }
    }
}
