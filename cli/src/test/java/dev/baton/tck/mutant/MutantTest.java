package dev.baton.tck.mutant;

import static java.util.Collections.nCopies;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.baton.lua.Program;
import dev.baton.lua.Script;
import dev.baton.tck.run.Clause;
import dev.baton.tck.run.Runner;
import dev.baton.tck.run.Runner.Outcome;
import dev.baton.tck.run.Settings;
import dev.baton.tck.run.Specification;
import dev.baton.tck.run.Trial;
import dev.baton.tck.run.Verdict;
import dev.baton.tck.stage.Need;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Proves that the TCK can fail: each rule finds the bug of at least one mutant. */
class MutantTest {
    // It has all the machinery of a mutant and no bug, so that a mutant's failure is known to come from its bug.
    private static final Mutant CONTROL = Mutant.script(
            "control",
            "CALL-2 LOCK-6 COUNTER-2 QUEUE-7 STOCK-2 SCRIPT-3 PROCESS-2",
            "local now = server_time()",
            "local now = server_time() + 0");

    /** These have no bug, and must pass. */
    private static final List<Mutant> SOUND = List.of(CONTROL, SocketMutants.SOUND);

    /** How often the long run repeats the socket backend's trials, to show that no verdict is luck of timing. */
    private static final int REPEATS_IN_THE_LONG_RUN = 10;

    /** Whether to print what each rule said of the mutant that it caught. */
    private static final boolean SHOW_REASONS = Boolean.getBoolean("baton.mutant.reasons");

    static Stream<Mutant> all() {
        return Stream.of(
                        SOUND,
                        SocketMutants.FLAWED,
                        BackendMutants.ALL,
                        SentinelMutants.ALL,
                        ForgetMutants.ALL,
                        MigrationMutants.ALL,
                        LockMutants.ALL,
                        CombiningMutants.ALL,
                        FleetMutants.ALL,
                        DataMutants.ALL,
                        StockMutants.ALL,
                        JobMutants.ALL,
                        GroupMutants.ALL,
                        WorkerMutants.ALL,
                        LedgerMutants.ALL,
                        LimitMutants.ALL,
                        EndingMutants.ALL)
                .flatMap(List::stream);
    }

    @Test
    void everyRuleHasAMutant() {
        assertThat(all().filter(mutant -> !SOUND.contains(mutant)).flatMap(mutant -> mutant.rules().stream()))
                .containsAll(Specification.all().stream().map(Clause::id).toList());
    }

    @Test
    void everyEditChangesAScript() {
        String sources = Stream.concat(Stream.of(Script.values()), Stream.of(Program.ofUser("user", "", true)))
                .map(Program::source)
                .collect(joining());
        assertThat(all().flatMap(mutant -> mutant.edits().keySet().stream()).filter(text -> !sources.contains(text)))
                .isEmpty();
    }

    @TestFactory
    Stream<DynamicTest> rulesFindTheBugs() {
        Settings given = Settings.fromSystemProperties();
        System.out.println("Mutants: " + given);
        String chosen = System.getProperty("baton.tck.rule", "");
        List<Clause> clauses = Specification.select(chosen.isEmpty() ? List.of() : List.of(chosen.split(",")));
        // Most mutants make a rule wait in vain, so many can run at once.
        Runner quick = new Runner(new Settings(given.seed(), false, false, null), 14);
        boolean takesHalf = !given.full() && chosen.isEmpty();
        List<Trial> trials = all().filter(mutant -> !takesHalf || isInHalfOf(given.seed(), mutant))
                .flatMap(mutant ->
                        nCopies(given.full() && SocketMutants.has(mutant) ? REPEATS_IN_THE_LONG_RUN : 1, mutant)
                                .stream())
                .flatMap(mutant -> clauses.stream()
                        .filter(clause -> mutant.rules().contains(clause.id()))
                        .map(clause -> {
                            // On a real clock, LIMIT-4 must excuse as much refill as the machine has stalled for.
                            String backend = clause.needs(Need.MOVABLE_CLOCK)
                                            || clause.id().equals("LIMIT-4")
                                    ? "embedded"
                                    : "jedis";
                            return quick.plan(new MutantProvider(mutant, backend), List.of(clause))
                                    .get(0);
                        }))
                .toList();
        Map<Trial, CompletableFuture<Verdict>> verdicts = quick.start(trials, System.out::println, MutantTest::outcome);
        return trials.stream()
                .map(trial ->
                        dynamicTest(trial.title() + " on " + trial.provider().name(), () -> {
                            Verdict verdict = verdicts.get(trial).join();
                            if (given.full() && trial.clause().needs(Need.LONG_RUN)) {
                                try (Runner full = new Runner(given)) {
                                    verdict = full.start(List.of(trial), System.out::println, MutantTest::outcome)
                                            .get(trial)
                                            .join();
                                }
                            }
                            Assumptions.assumeFalse(verdict.status() == Verdict.Status.SKIPPED, verdict.reason());
                            assertThat(verdict.status())
                                    .as(
                                            "%s on %s: %s",
                                            trial.title(), trial.provider().name(), verdict.reason())
                                    .isEqualTo(isSound(trial) ? Verdict.Status.PASSED : Verdict.Status.FAILED);
                            assertThat(verdict.reason())
                                    .as("why %s failed %s", trial.provider().name(), trial.title())
                                    .contains(SocketMutants.symptomOf(
                                            trial.provider().name()));
                        }))
                .onClose(quick::close);
    }

    /** The short run has time for half of the mutants, so even and odd seeds take turns. Both take the sound ones. */
    private static boolean isInHalfOf(long seed, Mutant mutant) {
        return SOUND.contains(mutant) || (mutant.name().hashCode() + seed) % 2 == 0;
    }

    private static boolean isSound(Trial trial) {
        return SOUND.stream().map(Mutant::name).anyMatch(trial.provider().name()::equals);
    }

    /** A mutant that fails its rule has been caught, which is a success. Capitals are for what fails this test. */
    private static Outcome outcome(Verdict verdict) {
        if (isSound(verdict.trial()) || verdict.status() == Verdict.Status.SKIPPED) {
            return Outcome.of(verdict);
        }
        return verdict.status() == Verdict.Status.FAILED
                ? new Outcome("caught", SHOW_REASONS ? verdict.reason() : "")
                : new Outcome("ESCAPED", "The rule did not find the bug");
    }
}
