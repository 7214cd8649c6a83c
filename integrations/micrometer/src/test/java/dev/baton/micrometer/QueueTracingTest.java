package dev.baton.micrometer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import brave.handler.MutableSpan;
import dev.baton.Baton;
import dev.baton.junit.BatonExtension;
import dev.baton.junit.BatonFixture;
import dev.baton.queue.Delivery;
import dev.baton.queue.DuplicatePolicy;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.Schedule;
import dev.baton.queue.SendResult;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(BatonExtension.class)
class QueueTracingTest {
    private static final int LARGEST_PAYLOAD = 8192;
    private static final int MOST_HEADERS = 250;

    private final Traces traces = new Traces();
    private WorkQueue<String> mail;

    @BeforeEach
    void connect(BatonFixture fixture) {
        Baton baton = fixture.connect(settings -> settings.tracer(traces.batons).maxPayloadBytes(LARGEST_PAYLOAD));
        mail = baton.queue("mail", PayloadCodec.utf8());
    }

    @AfterEach
    void closeTraces() {
        traces.close();
    }

    @Test
    void everyKindOfSendCarriesItsTraceToTheHandler(BatonFixture fixture) {
        Map<String, Runnable> sends = Map.of(
                "send", () -> mail.send("send"),
                "after", () -> mail.sendAfter("after", Duration.ofSeconds(5)),
                "offer", () -> mail.offer(Message.of("offer").withGroup("acme").withId("1")),
                "all", () -> mail.offerAll(List.of(Message.of("all"))),
                "async", () -> mail.async().send("async").join(),
                "async-all",
                        () -> mail.async()
                                .offerAll(List.of(Message.of("async-all")))
                                .join(),
                "follow-up", () -> mail.batch("import").open(Message.of("follow-up"), Duration.ofHours(1)),
                "member", () -> mail.offer(Message.of("member").withBatch("import")));
        sends.keySet().stream().sorted().forEach(name -> traces.observe("caller " + name, sends.get(name)));
        mail.batch("import").seal();
        mail.work(WorkerOptions.defaults(), delivery -> traces.observe("work " + delivery.payload(), () -> {}));
        fixture.advance(Duration.ofSeconds(5));

        for (String name : sends.keySet()) {
            MutableSpan send = childOf(traces.span("caller " + name), traces.spans("send mail", sends.size()));
            MutableSpan handling = childOf(send, traces.spans("process mail", sends.size()));
            assertThat(traces.span("work " + name).parentId()).isEqualTo(handling.id());
            assertThat(send.kind()).hasToString("PRODUCER");
            assertThat(send.tags()).containsEntry("outcome", "sent");
            assertThat(handling.kind()).hasToString("CONSUMER");
            assertThat(handling.tags()).containsEntry("outcome", "handled");
        }
    }

    @Test
    void manyMessagesOfOneCallShareItsSpan() {
        mail.offerAll(Collections.nCopies(300, Message.of("hello")));
        mail.work(WorkerOptions.defaults(), delivery -> {});

        MutableSpan send = traces.span("send mail");
        assertThat(send.tags()).containsEntry("messaging.batch.message_count", "300");
        assertThat(traces.spans("process mail", 300))
                .extracting(MutableSpan::parentId)
                .containsOnly(send.id());
    }

    @Test
    void eachRetryAndARedriveStayInTheSendersTrace(BatonFixture fixture) {
        String id = mail.send("hello");
        mail.poll().orElseThrow().deadLetter("by mistake");
        mail.redrive(id);
        mail.work(WorkerOptions.defaults(), delivery -> {
            if (delivery.attempt() == 1) {
                throw new IllegalStateException("The mail server is down");
            }
        });
        fixture.advance(Duration.ofMinutes(1));

        List<MutableSpan> attempts = traces.spans("process mail", 2);
        assertThat(attempts)
                .extracting(MutableSpan::parentId)
                .containsOnly(traces.span("send mail").id());
        assertThat(attempts)
                .extracting(span -> span.tag("baton.message.attempt"))
                .containsExactly("1", "2");
        assertThat(attempts).extracting(span -> span.tag("outcome")).containsExactly("failed", "handled");
        assertThat(attempts.get(0).error()).hasMessage("The mail server is down");
    }

    @Test
    void aConsumerThatPollsCanGoOnWithTheTrace() {
        mail.send("hello");
        Delivery<String> delivery = mail.poll().orElseThrow();

        traces.batons.handling(mail.name(), delivery).observe(delivery::ack);

        assertThat(traces.span("process mail").parentId())
                .isEqualTo(traces.span("send mail").id());
    }

    @Test
    void aSendersOwnHeadersStayAsTheyAre() {
        String trace = "4bf92f3577b34da6a3ce929d0e0e4736";
        String own = "00-" + trace + "-00f067aa0ba902b7-01";
        mail.offer(Message.of("hello").withHeader("Traceparent", own).withHeader("tenant", "acme"));

        Delivery<String> delivery = mail.poll().orElseThrow();
        traces.batons.handling(mail.name(), delivery).observe(delivery::ack);

        assertThat(delivery.headers()).isEqualTo(Map.of("Traceparent", own, "tenant", "acme"));
        assertThat(traces.span("process mail").traceId()).isEqualTo(trace);
    }

    @Test
    void aMessageWithNoRoomForTheTraceGoesWithoutIt() {
        Message<String> crowded = Message.of("hello");
        for (int i = 0; i < MOST_HEADERS; i++) {
            crowded = crowded.withHeader("h" + i, "");
        }
        mail.offerAll(List.of(crowded, Message.of("x".repeat(LARGEST_PAYLOAD)), Message.of("small")));

        assertThat(mail.pollBatch(3, Duration.ZERO))
                .extracting(delivery -> delivery.headers().keySet())
                .containsExactly(
                        crowded.headers().keySet(), Collections.emptySet(), Collections.singleton("traceparent"));
    }

    @Test
    void aMessageThatIsTooLargeIsRefusedForItsOwnSize() {
        assertThatThrownBy(() -> mail.send("x".repeat(LARGEST_PAYLOAD + 1)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining((LARGEST_PAYLOAD + 1) + " bytes");

        assertThat(traces.span("send mail").tags()).containsEntry("outcome", "failed");
    }

    @Test
    void aDuplicateFromAnotherTraceIsStillOneAndAReplacementBringsItsTrace() {
        Message<String> message = Message.of("hello").withId("welcome:7");
        assertThat(List.of(
                        mail.offer(message),
                        mail.offer(message),
                        mail.offer(message.withDuplicatePolicy(DuplicatePolicy.REPLACE))))
                .extracting(SendResult::outcome)
                .containsExactly(SendResult.Outcome.SENT, SendResult.Outcome.DUPLICATE, SendResult.Outcome.REPLACED);
        traces.observe("last", () -> mail.offer(message.withDuplicatePolicy(DuplicatePolicy.REPLACE)));
        mail.work(WorkerOptions.defaults(), delivery -> {});

        assertThat(traces.spans("send mail", 4))
                .extracting(span -> span.tag("outcome"))
                .containsExactlyInAnyOrder("sent", "not_sent", "sent", "sent");
        assertThat(traces.span("process mail").traceId())
                .isEqualTo(traces.span("last").traceId());
    }

    @Test
    void eachTickOfAScheduleStartsATraceOfItsOwn(BatonFixture fixture) {
        Duration period = Duration.ofSeconds(10);
        traces.observe("start-up", () -> mail.repeat("digest", Schedule.fixedRate(period), Message.of("digest")));
        mail.work(WorkerOptions.defaults(), delivery -> {});
        fixture.advance(period.multipliedBy(2));

        assertThat(traces.spans("process mail", 2))
                .extracting(MutableSpan::traceId)
                .doesNotHaveDuplicates()
                .doesNotContain(traces.span("start-up").traceId());
    }

    private static MutableSpan childOf(MutableSpan parent, List<MutableSpan> spans) {
        return spans.stream()
                .filter(span -> parent.id().equals(span.parentId()))
                .findFirst()
                .orElseThrow(() -> new AssertionError(parent + " has no child among " + spans));
    }
}
