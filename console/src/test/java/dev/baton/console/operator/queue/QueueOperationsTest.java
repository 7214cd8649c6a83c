package dev.baton.console.operator.queue;

import static dev.baton.console.operator.queue.DeadLetters.Action.PURGE;
import static dev.baton.console.operator.queue.DeadLetters.Action.REDRIVE;
import static dev.baton.console.operator.queue.QueueData.failure;
import static dev.baton.console.operator.queue.QueueData.kill;
import static dev.baton.console.operator.queue.QueueData.take;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.baton.console.ConsoleFixture;
import dev.baton.console.operator.Concern;
import dev.baton.queue.ListedState;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.Throughput;
import dev.baton.queue.WorkQueue;
import dev.baton.tck.server.Eventually;
import dev.baton.tck.server.Server;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class QueueOperationsTest {
    @AutoClose
    private final ConsoleFixture fixture = ConsoleFixture.standalone();

    private final WorkQueue<String> mail = fixture.baton().queue("mail", PayloadCodec.utf8());
    private final QueueOperations operations = fixture.operator().queues().named("mail");
    private final Server server = fixture.servers().primary("");

    @Test
    void theCausesOfManyAreEstimatedFromAllOverTheListAndSaySo() {
        kill(mail, 4000, i -> Message.of("m"), i -> failure((i < 3000 ? "timeout after " : "no user ") + i));

        Causes sampled = operations.deadLetters().causes(TimeLimit.NONE);
        assertThat(sampled)
                .returns(false, Causes::isExact)
                .returns(4000L, Causes::dead)
                .returns(3200L, Causes::lookedAt);
        assertThat(sampled.shares())
                .hasSize(2)
                .first()
                .satisfies(share -> assertThat(share.count()).isCloseTo(3000, within(100L)));
        assertThat(operations.deadLetters().causes(Duration.ZERO))
                .returns(false, Causes::isExact)
                .returns(800L, Causes::lookedAt);
        assertThat(operations.deadLetters().exactCauses().shares())
                .map(Causes.Share::count)
                .containsExactly(3000L, 1000L);
    }

    @Test
    void aChangeToOneCauseTakesNothingThatDiedLaterAndGoesOnWhereItsTimeRanOut() {
        kill(mail, 400, i -> Message.of("m"), i -> failure((i % 2 == 0 ? "timeout after " : "no user ") + i));
        Causes shown = operations.deadLetters().causes(TimeLimit.NONE);
        assertThat(shown.shares()).map(Causes.Share::count).containsExactly(200L, 200L);
        kill(mail, 3, i -> Message.of("later"), i -> failure("timeout after 1"));
        DeadLetterFilter timeouts = DeadLetterFilter.ofCause(
                Cause.of("java.lang.IllegalStateException: timeout after 7", "").id());

        DeadLetters.Progress first =
                operations.deadLetters().change(REDRIVE, timeouts, shown.readAt(), Optional.empty(), Duration.ZERO);
        assertThat(first.changed()).isEqualTo(25);
        assertThat(operations.deadLetters().change(REDRIVE, timeouts, shown.readAt(), first.next(), TimeLimit.NONE))
                .isEqualTo(new DeadLetters.Progress(175, Optional.empty()));
        assertThat(operations
                        .deadLetters()
                        .change(PURGE, DeadLetterFilter.ALL, shown.readAt(), Optional.empty(), TimeLimit.NONE)
                        .changed())
                .isEqualTo(200);
        assertThat(mail.deadLetters(0, 9)).map(QueuedMessage::payload).containsExactly("later", "later", "later");
    }

    @Test
    void aChosenMessageThatIsNoLongerWhatWasShownIsLeftAlone() {
        List<String> ids = List.of("redriven", "died again", "replaced", "gone", "unchanged");
        kill(mail, 5, i -> Message.of("shown").withId(ids.get(i)), i -> failure("first"));
        Instant seen = mail.stats().readAt();
        Eventually.expect(
                "a millisecond has passed", () -> mail.stats().readAt().isAfter(seen.plusMillis(1)));
        mail.redrive("died again");
        mail.poll().orElseThrow().deadLetter("second");
        mail.redrive("redriven");
        mail.cancel("replaced");
        mail.offer(Message.of("never shown").withId("replaced").withDelay(ofHours(1)));
        mail.cancel("gone");

        Tally purged = operations.messages().changeDead(PURGE, ids, seen);
        assertThat(purged.changed()).isOne();
        assertThat(purged.explanation())
                .isEqualTo(
                        "\"redriven\" is not a dead letter; \"died again\" has died since it was shown; \"replaced\" is now the id of a later message; \"gone\" is not in the queue");
        assertThat(operations
                        .messages()
                        .cancel(List.of("replaced", "died again"), seen)
                        .changed())
                .isZero();
        assertThat(operations
                        .messages()
                        .runNow(List.of("replaced", "redriven"), seen)
                        .changed())
                .isZero();
    }

    @Test
    void deadLettersThatAreCostlyToMoveAreAllTakenInSmallerSteps() {
        kill(mail, 120, i -> Message.of("m").withGroup("g" + i), i -> new IllegalStateException("with a stack"));

        assertThat(mail.purgeEach(mail.deadLetters(0, 60))).isEqualTo(60);
        assertThat(operations.deadLetters().change(REDRIVE, DeadLetterFilter.ALL))
                .isEqualTo(60);
        assertThat(mail.stats().ready()).isEqualTo(60);
    }

    @Test
    void theLongestRunningIsFoundWhereverTheQueueListsIt() {
        take(mail, Message.of("stuck").withId("stuck")).extend(ofHours(1));
        Instant taken = mail.stats().readAt();
        Eventually.expect(
                "a millisecond has passed", () -> mail.stats().readAt().isAfter(taken.plusMillis(1)));
        mail.offerAll(IntStream.range(0, 250).mapToObj(i -> Message.of("quick")).toList());
        assertThat(mail.pollBatch(250, Duration.ZERO)).hasSize(250);

        assertThat(operations.messages().running(1, TimeLimit.NONE).longest())
                .map(QueuedMessage::id)
                .containsExactly("stuck");
        assertThat(operations.messages().running(1, Duration.ZERO).isComplete()).isFalse();
    }

    @Test
    void aPageOfHugePayloadsEndsEarlyWithACursor() {
        IntStream.range(0, 12).forEach(i -> mail.send("x".repeat(1_000_000)));

        assertThat(operations.messages().list(ListedState.READY, Optional.empty(), 50))
                .satisfies(
                        page -> assertThat(page.items()).hasSizeBetween(1, 9),
                        page -> assertThat(page.next()).isPresent());
        mail.delete();
    }

    @Test
    void aQueueThatCannotBeReadHidesNoOther() {
        mail.send("hello");
        server.command("SET", fixture.prefix() + ":v1:queue:{broken}:due", "not a sorted set");

        Queues.Summaries summaries = fixture.operator().queues().summaries(List.of("broken", "mail"));
        assertThat(summaries.read()).map(QueueSummary::name).containsExactly("mail");
        assertThat(summaries.unreadable()).map(Concern::name).containsExactly("broken");
    }

    @Test
    void aBusyQueuesOldThroughputIsRemovedAndAForeignValueThereFailsNoAcknowledgement() {
        String key = fixture.prefix() + ":v1:queue:{mail}:throughput";
        long old = mail.stats().readAt().minus(ofMinutes(62)).toEpochMilli() / 10_000;
        server.command("HSET", key, "oldest", "" + old, "c" + old, "5", "f" + (old + 1), "5", "c" + (old + 30), "5");
        take(mail, Message.of("a")).ack();
        assertThat(server.command("HLEN", key)).isEqualTo(3L);
        assertThat(mail.throughput(ofHours(1)).stream()
                        .mapToLong(Throughput::completed)
                        .sum())
                .isEqualTo(6);

        server.command("SET", key, "not a hash");
        assertThat(take(mail, Message.of("b")).ack()).isTrue();
        assertThat(take(mail, Message.of("c")).deadLetter("failed")).isTrue();
    }
}
