package dev.baton.console.operator.limit;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import dev.baton.core.async.Futures;
import dev.baton.core.store.LimitSet;
import dev.baton.core.store.LimitWindow;
import dev.baton.core.store.LimiterCatalog;
import dev.baton.core.store.LimiterCatalog.Definition;
import dev.baton.core.store.LimiterCatalog.Reading;
import dev.baton.core.store.LimiterCatalog.SubjectState;
import dev.baton.limit.Limit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Reads subjects of one limiter against its definitions, and in the windows that those lack.
 *
 * @param windows those in which some subject has usage
 * @param isComplete whether those are all
 */
record SubjectReader(
        LimiterCatalog limiter, List<Definition> definitions, List<LimitWindow> windows, boolean isComplete) {
    /** A block and reservations are read along with a limit, and any will do. */
    private static final Limit ANY_LIMIT = Limit.tokenBucket(0, Duration.ofMillis(1));

    /** The second part keeps the order from changing between two looks, as that of the definitions does. */
    private static final Comparator<Standing> REFUSING_FIRST = Comparator.comparing(
                    (Standing standing) -> standing.refusingLimit().isEmpty())
            .thenComparing(standing ->
                    Lists.transform(standing.limits(), LimitUsage::limit).toString());

    static Set<LimitWindow> windowsOf(Stream<Limit> limits) {
        return limits.map(LimitWindow::of).collect(toSet());
    }

    Stream<Limit> publishedLimits() {
        return definitions.stream().flatMap(definition -> definition.limits().stream());
    }

    CompletableFuture<SubjectReport> read(String subject) {
        Set<LimitWindow> published = windowsOf(publishedLimits());
        List<Limit> unpublished = windows.stream()
                .filter(window -> !published.contains(window))
                .map(LimitWindow::zeroLimit)
                .toList();
        List<List<Limit>> toRead = new ArrayList<>(Lists.transform(definitions, Definition::limits));
        toRead.addAll(Lists.partition(unpublished, LimitSet.MOST_LIMITS));
        if (toRead.isEmpty()) {
            toRead.add(List.of(ANY_LIMIT));
        }
        return Futures.map(
                Futures.all(toRead.stream()
                        .map(limits -> limiter.read(subject, limits))
                        .toList()),
                states -> report(subject, states));
    }

    /** {@code states} has one for each definition, and then those of the unpublished windows. */
    private SubjectReport report(String subject, List<SubjectState> states) {
        boolean hasUsage = states.stream().anyMatch(SubjectReader::hasOwnUsage);
        List<Standing> standings = new ArrayList<>();
        List<Definition> others = new ArrayList<>();
        for (int index = 0; index < definitions.size(); index++) {
            Definition definition = definitions.get(index);
            SubjectState state = states.get(index);
            if (!hasUsage || hasOwnUsage(state) || definition.limits().stream().allMatch(Limit::isShared)) {
                standings.add(new Standing(
                        state.readings().stream().map(LimitUsage::of).toList(),
                        Optional.of(definition.lastUsed()),
                        false));
            } else {
                others.add(definition);
            }
        }
        standings.sort(REFUSING_FIRST);
        List<WindowUsage> unexplained = states.stream()
                .skip(definitions.size())
                .flatMap(state -> state.readings().stream())
                .filter(Reading::isStored)
                .map(WindowUsage::of)
                .toList();
        SubjectState any = states.get(0);
        return new SubjectReport(
                subject,
                any.blockedFor(),
                any.openReservations(),
                standings,
                others,
                unexplained,
                hasUsage,
                isComplete);
    }

    private static boolean hasOwnUsage(SubjectState state) {
        return state.readings().stream()
                .anyMatch(reading -> reading.isStored() && !reading.limit().isShared());
    }
}
