package dev.baton.tck.lock;

import static dev.baton.lock.LeaseOptions.renewing;
import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.outcome;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.lock.LeaderElection;
import dev.baton.lock.LeaderElection.Candidacy;
import dev.baton.lock.LockStatus;
import dev.baton.tck.fault.Aim;
import dev.baton.tck.fault.Fault;
import dev.baton.tck.fault.Link;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** The rules for leader election. */
public final class ElectionRules {
    private static final String NAME = "scheduler";

    /** What one candidate was told: a term when it was elected, and its negative when that was revoked. */
    private record Diary(List<Long> entries) implements LeaderElection.Listener {
        Diary() {
            this(new CopyOnWriteArrayList<>());
        }

        @Override
        public void onElected(long term) {
            entries.add(term);
        }

        @Override
        public void onRevoked(long term) {
            entries.add(-term);
        }
    }

    @Rule(
            id = "ELECTION-5",
            text = "A forced release ends the leader's term. The next leads, and the former stands again behind it.")
    public void forcedRelease(Stage stage) {
        LeaderElection election = stage.client().election(NAME);
        assertThat(election.forceRelease()).isFalse();
        Candidacy first = stage.client().election(NAME).stand("first", new Diary());
        stage.await("the first leads", first::isLeader);
        Candidacy second = election.stand("second", new Diary());
        stage.await("the second stands", () -> election.inspect().waiters() == 1);

        assertThat(election.forceRelease()).isTrue();
        stage.await("the second leads", second::isLeader);
        assertThat(first.isLeader()).isFalse();
        stage.await("the first stands again", () -> election.inspect().waiters() == 1);
    }

    @Rule(
            id = "ELECTION-1",
            on = {STANDALONE, CLUSTER},
            text =
                    "As leaders resign and replies are dropped, one leads at a time, terms rise, and each term is announced and then revoked.")
    public void oneLeader(Stage stage) {
        Link link = stage.link();
        List<Diary> diaries = Stream.generate(Diary::new).limit(3).toList();
        List<Candidacy> candidates = diaries.stream()
                .map(diary -> link.client().election(NAME).stand("candidate", diary))
                .toList();
        Random random = new Random(stage.seed());
        long last = 0;
        for (int round = 0; round < (stage.full() ? 60 : 8); round++) {
            stage.await("one is elected", () -> candidates.stream().anyMatch(Candidacy::isLeader));
            List<Candidacy> leaders =
                    candidates.stream().filter(Candidacy::isLeader).toList();
            assertThat(leaders).hasSize(1);
            long term = leaders.get(0).term().orElseThrow();
            assertThat(term).isGreaterThan(last);
            last = term;
            Diary diary = diaries.get(candidates.indexOf(leaders.get(0)));
            stage.await("the term is announced", () -> diary.entries.contains(term));
            Optional<Fault> drop = round == 0 || random.nextInt(4) == 0
                    ? Optional.of(link.dropReply(Aim.script("lock/release")))
                    : Optional.empty();
            leaders.get(0).resign();
            // The next leader can be elected before the reply to the release has been dropped.
            drop.ifPresent(Fault::awaitStruck);
            stage.await("the term is revoked", () -> diary.entries.contains(-term));
            assertThat(diary.entries).containsSequence(term, -term).doesNotHaveDuplicates();
        }
        stage.await("one is elected", () -> candidates.stream().anyMatch(Candidacy::isLeader));
    }

    @Rule(
            id = "ELECTION-2",
            scenario = "L4",
            text =
                    "A leader that is cut off stops leading before another is elected, and stands again. An observer sees a leader whose term lasts until its next look, which comes within about a second.")
    public void cutOff(Stage stage) {
        LeaderElection election = stage.client().election(NAME);
        List<String> seen = new CopyOnWriteArrayList<>();
        election.observe(leader -> seen.add(leader.map(LockStatus.Holder::label).orElse("nobody")));
        stage.await("the observer is told", () -> seen.contains("nobody"));
        Link link = stage.link();
        Candidacy first = link.client().election(NAME, renewing(ofSeconds(2))).stand("first", new Diary());
        stage.await("the first leads", () -> first.isLeader() && seen.contains("first"));
        Candidacy second = election.stand("second", new Diary());
        link.cutOff();
        stage.await("the second leads", second::isLeader);
        assertThat(first.isLeader()).isFalse();
        assertThat(election.leader().map(LockStatus.Holder::fencingToken))
                .contains(second.term().orElseThrow());
        stage.await("the observer sees the second", () -> seen.contains("second"));
        link.heal();
        second.close();
        stage.await("the first leads again", first::isLeader);
        assertThat(second.isLeader()).isFalse();
    }

    @Rule(
            id = "ELECTION-4",
            mostlyWaits = true,
            text = "An observer may miss a term that is shorter than a second. Those that it sees come in order, and it"
                    + " ends on the present leader. A candidate is told of each of its own terms, however short.")
    public void briefTerms(Stage stage) {
        LeaderElection election = stage.client().election(NAME);
        List<Long> seen = new CopyOnWriteArrayList<>();
        election.observe(leader -> leader.ifPresent(holder -> seen.add(holder.fencingToken())));
        Diary diary = new Diary();
        Candidacy candidacy = election.stand("restless", diary);
        for (int term = 0; term < 5; term++) {
            int announced = 2 * term + 1;
            stage.await("it is elected", () -> diary.entries.size() == announced);
            candidacy.resign();
        }
        stage.await("it is elected for good", () -> diary.entries.size() == 11);
        stage.await("the observer sees that", () -> seen.stream().anyMatch(term -> term >= diary.entries.get(10)));
        assertThat(seen).isSorted().doesNotHaveDuplicates().isSubsetOf(diary.entries);
    }

    @Rule(
            id = "ELECTION-3",
            text = "A leader whose onElected throws steps down and is told so. Another leads, and it stands again.")
    public void failsToStart(Stage stage) {
        CompletableFuture<Boolean> rivalStands = new CompletableFuture<>();
        CompletableFuture<Long> revoked = new CompletableFuture<>();
        Candidacy broken = stage.client().election(NAME).stand("broken", new LeaderElection.Listener() {
            @Override
            public void onElected(long term) {
                outcome(rivalStands);
                throw new IllegalStateException("The leader's work cannot start");
            }

            @Override
            public void onRevoked(long term) {
                revoked.complete(term);
            }
        });
        stage.await("the broken one leads", broken::isLeader);
        long term = broken.term().orElseThrow();
        LeaderElection election = stage.client().election(NAME);
        Candidacy healthy = election.stand("healthy", new Diary());
        stage.await("the healthy one stands", () -> election.inspect().waiters() == 1 || healthy.isLeader());
        boolean ledTooSoon = healthy.isLeader();
        rivalStands.complete(true);
        assertThat(ledTooSoon).isFalse();

        stage.await("the healthy one leads", healthy::isLeader);
        assertThat(revoked).isCompletedWithValue(term);
        assertThat(broken.isLeader()).isFalse();
        stage.await("the broken one stands again", () -> election.inspect().waiters() == 1);
    }
}
