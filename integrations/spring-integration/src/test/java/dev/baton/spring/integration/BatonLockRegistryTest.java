package dev.baton.spring.integration;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.Baton;
import dev.baton.junit.BatonExtension;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.integration.support.leader.LockRegistryLeaderInitiator;

@ExtendWith(BatonExtension.class)
class BatonLockRegistryTest {
    @Test
    void lockIsReentrantAndKeepsOthersOut(Baton baton) throws Exception {
        BatonLockRegistry registry = new BatonLockRegistry(baton, "app");
        assertThat(registry.executeLocked(
                        "k",
                        () -> registry.executeLocked(
                                "k", () -> baton.lock("app:k").tryAcquire())))
                .isEmpty();
        assertThat(baton.lock("app:k").tryAcquire()).isPresent();
        assertThatIllegalArgumentException().isThrownBy(() -> registry.obtain(new Object()));
    }

    @Test
    void springsLeaderInitiatorRunsOnIt(Baton baton) throws Exception {
        var initiator = new LockRegistryLeaderInitiator(new BatonLockRegistry(baton, "app"));
        CountDownLatch elected = new CountDownLatch(1);
        initiator.setApplicationEventPublisher(event -> elected.countDown());
        initiator.start();
        assertThat(elected.await(20, SECONDS)).isTrue();
        assertThat(baton.lock("app:leader").tryAcquire()).isEmpty();
        initiator.stop();
        assertThat(baton.lock("app:leader").tryAcquireWithin(ofSeconds(20))).isPresent();
    }
}
