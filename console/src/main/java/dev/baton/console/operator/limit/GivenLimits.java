package dev.baton.console.operator.limit;

import static java.util.stream.Collectors.joining;

import dev.baton.console.operator.Refusal;
import dev.baton.core.async.Blocking;
import dev.baton.core.store.LimitWindow;
import dev.baton.core.store.LimiterCatalog.Reading;
import dev.baton.limit.Limit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads a subject against limits that an operator has typed. A limit with the wrong algorithm, period or unit would read
 * usage that is not there, and show everything as remaining. So it is refused wherever the server has signs of that.
 */
record GivenLimits(SubjectReader reader, List<Limit> given) {
    SubjectReport read(String subject) {
        List<Reading> readings =
                Blocking.join(reader.limiter().read(subject, given)).readings();
        SubjectReport published = Blocking.join(reader.read(subject));
        Set<LimitWindow> givenWindows = SubjectReader.windowsOf(given.stream());
        readings.stream()
                .filter(reading -> !reading.isStored())
                .forEach(unused -> requirePlausible(unused.limit(), published, givenWindows));

        Standing standing =
                new Standing(readings.stream().map(LimitUsage::of).toList(), Optional.empty(), contradictsPublished());
        Map<LimitWindow, WindowUsage> unexplained = new LinkedHashMap<>();
        published.unexplained().forEach(usage -> unexplained.put(usage.window(), usage));
        limitsIn(published)
                .filter(usage -> usage.used() > 0)
                .forEach(usage -> unexplained.put(
                        usage.window(), new WindowUsage(usage.window(), usage.used(), usage.resetAfter())));
        unexplained.keySet().removeAll(givenWindows);
        return new SubjectReport(
                subject,
                published.blockedFor(),
                published.openReservations(),
                List.of(standing),
                List.of(),
                List.copyOf(unexplained.values()),
                published.hasUsage() || readings.stream().anyMatch(Reading::isStored),
                published.isComplete());
    }

    /** A limit of which the subject has used nothing must be a published one, or else leave no usage unaccounted for. */
    private void requirePlausible(Limit limit, SubjectReport published, Set<LimitWindow> givenWindows) {
        LimitWindow window = LimitWindow.of(limit);
        Set<LimitWindow> fitting = SubjectReader.windowsOf(limitsIn(published).map(LimitUsage::limit));
        if (fitting.contains(window)
                || (!published.hasUsage() && reader.windows().contains(window))) {
            return;
        }
        Stream<LimitWindow> stored = published.hasUsage()
                ? published.unexplained().stream().map(WindowUsage::window)
                : reader.windows().stream();
        List<LimitWindow> leftOut = Stream.concat(fitting.stream(), stored)
                .filter(other -> !givenWindows.contains(other))
                // Beside usage of its own, a shared limit that was left out casts no doubt on the subject's limits.
                .filter(other -> !other.isShared() || window.isShared() || !published.hasUsage())
                .toList();
        if (!leftOut.isEmpty()) {
            throw new Refusal(
                    "The limit " + limit + " does not match what is stored. It is counted as " + describe(window)
                            + ", and the server has "
                            + leftOut.stream()
                                    .map(GivenLimits::describe)
                                    .distinct()
                                    .sorted()
                                    .collect(joining(", ")));
        }
    }

    /** Such a limit is not refused, since a client of version 0.1 may really have it. */
    private boolean contradictsPublished() {
        return !reader.definitions().isEmpty()
                && !given.stream()
                        .allMatch(limit -> reader.publishedLimits()
                                .anyMatch(published -> LimitWindow.of(published).equals(LimitWindow.of(limit))
                                        && published.amount() == limit.amount()
                                        && published.capacity() == limit.capacity()));
    }

    private static Stream<LimitUsage> limitsIn(SubjectReport report) {
        return report.standings().stream().flatMap(standing -> standing.limits().stream());
    }

    private static String describe(LimitWindow window) {
        return "\"" + window.describe() + "\"";
    }
}
