package dev.baton.tck.run;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import dev.baton.tck.stage.Rule;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** All the rules, in the order of their numbers. */
public final class Specification {
    static final ImmutableMap<String, String> SECTIONS = ImmutableMap.<String, String>builder()
            .put("SPI", "Backends")
            .put("TOPO", "Connections and topologies")
            .put("SENTINEL", "Sentinels and roles")
            .put("FORGET", "A server that forgets")
            .put("SLOT", "Slots that migrate")
            .put("CALL", "The call path")
            .put("REFUSAL", "A server that refuses")
            .put("COMBINE", "Combining across objects")
            .put("LOCK", "Locks")
            .put("LEASE", "Leases")
            .put("SHARE", "Read-write locks, semaphores and multi-locks")
            .put("ELECTION", "Leader election")
            .put("LATCH", "Latches")
            .put("WAIT", "How waits end")
            .put("GROUP", "Groups and labels")
            .put("PARTITION", "Partitions")
            .put("COMPUTE", "Values that are computed once")
            .put("LIMIT", "Limiters")
            .put("COUNTER", "Counters")
            .put("STOCK", "Inventories")
            .put("LEDGER", "Ledgers")
            .put("HOLD", "Holds")
            .put("JOURNAL", "Journals")
            .put("DEDUP", "Deduplicators")
            .put("QUEUE", "Queues")
            .put("EXPIRY", "Messages that expire")
            .put("DUPLICATE", "Replacing messages, and unique ids")
            .put("RESULT", "Results and progress")
            .put("BATCH", "Batches of messages")
            .put("LIST", "Listing messages, and dead letters")
            .put("GROUPING", "Groups in a queue")
            .put("WORKER", "Workers and recurring messages")
            .put("SCHEDULE", "Schedules")
            .put("STOP", "Stopping and closing")
            .put("SCRIPT", "Applications' scripts")
            .put("PROCESS", "Processes")
            .buildOrThrow();

    private Specification() {}

    /** Returns every rule. */
    public static List<Clause> all() {
        return RuleClasses.ALL.stream()
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .filter(method -> method.isAnnotationPresent(Rule.class))
                .map(method -> new Clause(method.getAnnotation(Rule.class), method))
                .sorted(Comparator.comparing(
                                (Clause clause) -> SECTIONS.keySet().asList().indexOf(clause.section()))
                        .thenComparing(Clause::number))
                .toList();
    }

    /**
     * Returns the rules that these names mean, or all if there is none.
     *
     * @param names rules ({@code LOCK-3}), sections ({@code LOCK}) or scenarios ({@code L3})
     * @throws IllegalArgumentException if a name means no rule
     */
    public static List<Clause> select(List<String> names) {
        List<Clause> all = all();
        List<String> wanted = names.stream()
                .map(name -> name.strip().toUpperCase(Locale.ROOT))
                .toList();
        for (String name : wanted) {
            if (name.isEmpty() || all.stream().noneMatch(clause -> clause.isNamedBy(name))) {
                throw new IllegalArgumentException("There is no rule '" + name
                        + "'. Name one, such as SPI-1, or a section: " + String.join(", ", SECTIONS.keySet()));
            }
        }
        return all.stream()
                .filter(clause -> wanted.isEmpty() || wanted.stream().anyMatch(clause::isNamedBy))
                .toList();
    }

    /** Returns the text of {@code docs/spec.md}. */
    static String markdown() {
        StringBuilder page = new StringBuilder("""
                # Specification

                Every backend keeps these rules, and the [TCK](tck.md) tests each one under its number. A rule runs on a
                standalone or embedded server unless it names topologies, and is skipped where a need is not met.

                This page is generated from the tests, and the build fails when the two differ. To write it again:

                ```sh
                mvn test -pl tck -am -Dtest=SpecificationTest -Dsurefire.failIfNoSpecifiedTests=false -Dbaton.spec.write
                ```
                """);
        SECTIONS.forEach((section, title) -> {
            page.append("\n## ")
                    .append(title)
                    .append("\n\n| Rule | What must hold | Runs on, needs |\n| --- | --- | --- |\n");
            all().stream()
                    .filter(clause -> clause.section().equals(section))
                    .forEach(clause -> page.append("| %s | %s | %s |\n"
                            .formatted(
                                    clause.id(), clause.rule().text().replace("|", "\\|"), conditions(clause.rule()))));
        });
        return page.toString();
    }

    private static String conditions(Rule rule) {
        String all = Stream.<Enum<?>>concat(Stream.of(rule.on()), Stream.of(rule.needs()))
                .map(Specification::words)
                .collect(joining(", "));
        return rule.on().length == 1 ? all.replaceFirst("^standalone(, )?", "") : all;
    }

    static String words(Enum<?> constant) {
        return constant.name()
                .toLowerCase(Locale.ROOT)
                .replace("pub_sub", "pub/sub")
                .replace("tls", "TLS")
                .replace('_', ' ');
    }
}
