package dev.baton.junit;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.OutagePolicy;
import dev.baton.UnavailableException;
import dev.baton.limit.Limit;
import dev.baton.lock.Lease;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.WorkQueue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(BatonExtension.class)
class BatonExtensionTest {
    @BeforeEach
    void eachTestStartsEmpty(Baton baton) {
        assertThat(baton.counter("tests").add(1)).isOne();
    }

    @Test
    void clockMovesAtOnce(Baton baton, BatonFixture fixture) {
        WorkQueue<String> mail = baton.queue("mail", PayloadCodec.utf8());
        mail.sendAfter("reminder", ofMinutes(15));
        fixture.advance(ofMinutes(14));
        assertThat(mail.poll()).isEmpty();
        fixture.advance(ofMinutes(2));
        assertThat(mail.poll()).isPresent();
    }

    @Test
    void leaseCanBeTakenAway(Baton baton, BatonFixture fixture) {
        Lease lease = baton.lock("job").acquire();
        fixture.loseLeases(baton.lock("job"));
        assertThat(lease.isHeld()).isFalse();
    }

    @Test
    void outageFailsCallsAndKeepsData(Baton baton, BatonFixture fixture) {
        Lease lease = baton.lock("job").acquire();
        fixture.startOutage();
        assertThatThrownBy(() -> baton.counter("tests").add(1)).isInstanceOf(UnavailableException.class);
        assertThat(baton.limiter("api", Limit.parse("1/s"))
                        .withOutagePolicy(OutagePolicy.ALLOW)
                        .tryAcquire("user")
                        .isBacked())
                .isFalse();
        fixture.advance(ofMinutes(1));
        assertThat(lease.isHeld()).isFalse();
        fixture.endOutage();
        assertThat(baton.counter("tests").get()).isOne();
    }
}
