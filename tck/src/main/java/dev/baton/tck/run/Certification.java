package dev.baton.tck.run;

import static java.util.stream.Collectors.toSet;

import dev.baton.spi.Administrator;
import dev.baton.spi.Endpoint.Topology;
import dev.baton.spi.FailureDetector;
import dev.baton.spi.FunctionCaller;
import dev.baton.spi.MultiSlotCaller;
import dev.baton.spi.ReplicaWaiter;
import dev.baton.spi.Subscriber;
import dev.baton.tck.run.Verdict.Status;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a run says of one backend. It is certified if every rule was chosen and none failed, and then only for the
 * topologies and abilities with which it passed rules.
 */
record Certification(String backend, List<Verdict> verdicts, Settings settings) {
    private static final List<Topology> REAL_TOPOLOGIES =
            List.of(Topology.STANDALONE, Topology.SENTINEL, Topology.CLUSTER);
    private static final List<Class<?>> ABILITIES = List.of(
            Subscriber.class,
            ReplicaWaiter.class,
            FailureDetector.class,
            Administrator.class,
            FunctionCaller.class,
            MultiSlotCaller.class);

    /** Returns {@code PASSED} if it is certified, {@code FAILED} if it broke a rule, and otherwise {@code SKIPPED}. */
    Status status() {
        if (with(Status.FAILED).findAny().isPresent()) {
            return Status.FAILED;
        }
        return gap().isEmpty() ? Status.PASSED : Status.SKIPPED;
    }

    String sentence() {
        return switch (status()) {
            case FAILED ->
                backend + " is NOT certified. It fails "
                        + listed(with(Status.FAILED)
                                .map(verdict -> verdict.trial().title())) + ".";
            case SKIPPED -> backend + " broke no rule, but this run cannot certify it: " + gap() + ".";
            case PASSED -> backend + " is certified for " + scope();
        };
    }

    /** Says why the run is too small to certify anything. It is empty if the run is whole. */
    private String gap() {
        long chosen = verdicts.stream()
                .map(verdict -> verdict.trial().clause().id())
                .distinct()
                .count();
        int all = Specification.all().size();
        if (chosen < all) {
            return "it chose " + chosen + " of the " + all + " rules";
        }
        if (settings.uri() != null) {
            return "it skipped the rules that would disturb the given server";
        }
        return with(Status.PASSED).findAny().isEmpty() ? "every rule was skipped" : "";
    }

    private String scope() {
        Set<Topology> topologies =
                with(Status.PASSED).map(verdict -> verdict.trial().topology()).collect(toSet());
        Set<Class<?>> abilities = with(Status.PASSED)
                .flatMap(verdict -> verdict.abilities().stream())
                .collect(toSet());
        String servers =
                listed(Stream.of(Topology.values()).filter(topologies::contains).map(Specification::words));
        String has = listed(ABILITIES.stream().filter(abilities::contains).map(Class::getSimpleName));
        String lacks = listed(Stream.concat(
                REAL_TOPOLOGIES.stream()
                        .filter(each -> !topologies.contains(each))
                        .map(Specification::words),
                ABILITIES.stream().filter(each -> !abilities.contains(each)).map(Class::getSimpleName)));
        return servers + " servers, " + (has.isEmpty() ? "with no optional ability" : "as " + has) + "."
                + (lacks.isEmpty() ? "" : " Not covered: " + lacks + ".");
    }

    private Stream<Verdict> with(Status status) {
        return verdicts.stream().filter(verdict -> verdict.status() == status);
    }

    /** Joins words as in "a, b and c". */
    private static String listed(Stream<String> words) {
        List<String> all = words.toList();
        int last = all.size() - 1;
        return last < 1 ? String.join("", all) : String.join(", ", all.subList(0, last)) + " and " + all.get(last);
    }
}
