package dev.baton.acceptance.release;

import static dev.baton.tck.server.Eventually.expect;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.Registration;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.Schedule;
import dev.baton.queue.WorkQueue;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Both releases run one schedule, as during a deploy. */
@Timeout(120)
class SharedSchedulesTest {
    @RegisterExtension
    static final TwoReleases RELEASES = new TwoReleases();

    private static final long PERIOD_MILLIS = 50;

    @ParameterizedTest
    @EnumSource
    void eachTickHasOneMessageAndEitherReleaseKeepsItGoing(TwoReleases.Direction direction) {
        String name = direction.name();
        long start = System.currentTimeMillis();
        Remote<Registration> first = RELEASES.first(direction).keep(baton -> declare(baton, name));
        awaitMore(name, 2);
        Remote<Registration> second = RELEASES.second(direction).keep(baton -> declare(baton, name));
        awaitMore(name, 20);
        first.run(Registration::close);
        awaitMore(name, 3);
        second.run(Registration::close);

        List<Long> sent = RELEASES.main()
                .call(baton -> queue(baton, name).pollBatch(250, Duration.ZERO).stream()
                        .map(delivery -> delivery.sentAt().toEpochMilli())
                        .toList());
        // A message may be late, and so close to the next. But each needs a tick of its own. Each instance has one
        // offer
        // on its way at most, so that tick is later than the third message before it.
        long tick = start / PERIOD_MILLIS;
        for (int i = 0; i < sent.size(); i++) {
            tick = Math.max(tick + 1, i < 3 ? 0 : sent.get(i - 3) / PERIOD_MILLIS + 1);
            assertThat(sent.get(i) / PERIOD_MILLIS)
                    .as("the period of message %s in %s", i, sent)
                    .isGreaterThanOrEqualTo(tick);
        }
    }

    @Test
    void theFirstReleasesScheduleCanBeRemovedOnceItHasStopped() {
        String key = "baton:v1:queue:{retired}:schedule:daily";
        Remote<Registration> old = RELEASES.old()
                .keep(baton -> queue(baton, "retired")
                        .repeat("daily", Schedule.fixedRate(Duration.ofDays(1)), Message.of("job")));
        expect("its tick is stored", () -> exists(key));
        old.run(Registration::close);

        boolean removed = RELEASES.main().call(baton -> queue(baton, "retired").removeSchedule("daily"));
        assertThat(removed).isTrue();
        assertThat(exists(key)).isFalse();
    }

    private static boolean exists(String key) {
        return RELEASES.redis().primary(key).text("EXISTS", key).equals("1");
    }

    private static void awaitMore(String name, int messages) {
        long before = ready(name);
        expect(messages + " more messages", () -> ready(name) >= before + messages);
    }

    private static long ready(String name) {
        return RELEASES.main().call(baton -> queue(baton, name).stats().ready());
    }

    private static Registration declare(Baton baton, String name) {
        return queue(baton, name)
                .repeat("pulse", Schedule.fixedRate(Duration.ofMillis(PERIOD_MILLIS)), Message.of("job"));
    }

    private static WorkQueue<String> queue(Baton baton, String name) {
        return baton.queue(name, PayloadCodec.utf8());
    }
}
