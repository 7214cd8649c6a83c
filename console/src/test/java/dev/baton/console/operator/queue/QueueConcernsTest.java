package dev.baton.console.operator.queue;

import static dev.baton.console.operator.queue.QueueData.take;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.Registration;
import dev.baton.console.operator.Operator;
import dev.baton.console.operator.Survey;
import dev.baton.core.store.ObjectKind;
import dev.baton.embedded.EmbeddedServer;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.Schedule;
import dev.baton.queue.WorkQueue;
import dev.baton.tck.server.Eventually;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What the overview says of queues, on a server whose clock can be moved. */
class QueueConcernsTest {
    private final EmbeddedServer server = EmbeddedServer.create();

    @AutoClose
    private final Baton baton = server.builder().connect();

    private final WorkQueue<String> mail = baton.queue("mail", PayloadCodec.utf8());

    @Test
    void lagIsCriticalOnlyWhileNothingConsumesTheQueue() {
        List.of("a", "b", "c").forEach(mail::send);
        assertThat(concerns()).isEmpty();
        server.advance(ofSeconds(40));
        assertThat(concerns()).containsExactly("CRITICAL no worker");
        mail.poll().orElseThrow().ack();
        assertThat(concerns()).isEmpty();
        server.advance(ofMinutes(5));
        mail.poll().orElseThrow().ack();
        assertThat(concerns()).containsExactly("WARNING high lag");
        mail.pause();
        assertThat(concerns()).containsExactly("NOTICE paused");
    }

    @Test
    void deadLettersALongRunAStoppedScheduleAndAPausedGroupNeedAttention() {
        take(mail, Message.of("dead")).deadLetter("broken");
        take(mail, Message.of("slow")).extend(ofHours(1));
        mail.offer(Message.of("held up").withGroup("acme"));
        mail.group("acme").pause();
        Registration schedule = mail.repeat("digest", Schedule.fixedRate(ofDays(3650)), Message.of("tick"));
        Eventually.expect(
                "it has a tick",
                () -> mail.schedules(1).items().stream()
                        .anyMatch(each -> each.nextTick().isPresent()));
        assertThat(concerns()).containsExactly("WARNING dead letters", "NOTICE paused group");

        schedule.close();
        server.advance(ofMinutes(11));
        assertThat(concerns())
                .containsExactly(
                        "WARNING long-running message",
                        "WARNING dead letters",
                        "WARNING stopped schedule",
                        "NOTICE paused group");
    }

    @Test
    void aSurveySaysWhenItHasNotSeenEveryGroup() {
        mail.offerAll(IntStream.range(0, 50)
                .mapToObj(i -> Message.of("m").withGroup("g" + i))
                .toList());
        assertThat(survey().isComplete()).isTrue();
        mail.group("last").pause();
        assertThat(survey().isComplete()).isFalse();
    }

    private List<String> concerns() {
        return survey().concerns().stream()
                .map(concern -> concern.severity() + " " + concern.topic())
                .toList();
    }

    private Survey survey() {
        Operator operator = new Operator(baton);
        // This waits for the whole list, which a survey does not.
        assertThat(operator.catalog().names(ObjectKind.QUEUE)).containsExactly("mail");
        return operator.queues().survey();
    }
}
