package dev.baton.console.operator;

import static java.util.Comparator.comparing;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Futures;
import dev.baton.BatonException;
import dev.baton.ConnectionState;
import dev.baton.console.operator.Concern.Severity;
import dev.baton.console.operator.doctor.Checkup;
import dev.baton.console.operator.doctor.Finding;
import dev.baton.core.store.Listing;
import dev.baton.core.store.ListingQuery;
import dev.baton.core.store.ObjectKind;
import dev.baton.core.store.ObjectName;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * A look at every family, from which follows what needs attention first.
 *
 * @param surveys by the title of each family's section
 * @param failures why the other families could not be read
 * @param hasSeenAllKeys false while the catalog is still looking through the server's keys
 * @param isNothingStored whether it has seen them all, and found no object
 */
public record Overview(
        Map<String, Survey> surveys, Map<String, String> failures, boolean hasSeenAllKeys, boolean isNothingStored) {
    /** Stands for an overview while the server is down. */
    public static final Overview UNREAD = new Overview(Map.of(), Map.of(), true, false);

    /** Asking this makes the catalog look through the keys, once for all families. */
    private static final ListingQuery ANY_OBJECT = ListingQuery.first(1);

    /**
     * One thing that needs attention.
     *
     * @param source {@code connection}, {@code doctor}, {@code overview} or an object's kind
     * @param name the object's or the node's, or empty
     * @param concern there if it is about an object
     */
    public record Item(
            Severity severity, String source, String name, String topic, String text, Optional<Concern> concern) {}

    /** Surveys the families with what can be found in about a second. */
    public static Overview read(Operator operator) {
        return read(operator, ANY_OBJECT, Surveys.of(operator));
    }

    /** Surveys the families once every key has been looked at, however long that takes. */
    public static Overview readAfterAllKeys(Operator operator) {
        return read(operator, ANY_OBJECT.waitingForAll(), Surveys.of(operator));
    }

    static Overview read(Operator operator, ListingQuery firstQuery, Map<String, Supplier<Survey>> families) {
        Map<String, Survey> surveys = new LinkedHashMap<>();
        Map<String, String> failures = new LinkedHashMap<>();
        Listing<ObjectName> first;
        try {
            first = operator.catalog().objects(EnumSet.allOf(ObjectKind.class), firstQuery);
        } catch (BatonException e) {
            return new Overview(surveys, Map.of("The server's keys", String.valueOf(e.getMessage())), true, false);
        }
        // Each survey blocks on its own calls, so they run side by side.
        Map<String, CompletableFuture<Survey>> running = ImmutableMap.copyOf(
                Maps.transformValues(families, survey -> CompletableFuture.supplyAsync(survey, Overview::startThread)));
        running.forEach((title, survey) -> {
            try {
                surveys.put(title, Futures.getUnchecked(survey));
            } catch (RuntimeException e) {
                if (!(e.getCause() instanceof BatonException failure)) {
                    throw e;
                }
                failures.put(title, String.valueOf(failure.getMessage()));
            }
        });
        return new Overview(
                surveys,
                failures,
                first.isComplete(),
                first.isComplete() && first.items().isEmpty());
    }

    private static void startThread(Runnable survey) {
        Thread thread = new Thread(survey, "baton-console-survey");
        thread.setDaemon(true);
        thread.start();
    }

    /** Returns whether reading it again at once would find no more. */
    public boolean isSettled() {
        return hasSeenAllKeys && failures.isEmpty();
    }

    /** Returns whether every object has been looked at. */
    public boolean isComplete() {
        return hasSeenAllKeys && surveys.values().stream().allMatch(Survey::isComplete);
    }

    /** Returns what needs attention, the most urgent first. Among equals, the server comes before what is stored on it. */
    public List<Item> attention(ConnectionState connection, Optional<Checkup> checkup) {
        List<Item> items = new ArrayList<>();
        Severity ofProblems = connection.status() == ConnectionState.Status.DOWN ? Severity.CRITICAL : Severity.WARNING;
        for (ConnectionState.Problem problem : connection.problems()) {
            String topic = problem.reason().name().toLowerCase(Locale.ROOT).replace('_', ' ');
            Severity severity = problem.reason() == ConnectionState.Reason.UNAVAILABLE ? Severity.CRITICAL : ofProblems;
            items.add(new Item(severity, "connection", "", topic, problem.description(), Optional.empty()));
        }
        failures.forEach((title, why) ->
                items.add(new Item(Severity.CRITICAL, "overview", title, "cannot be read", why, Optional.empty())));
        for (Checkup.Result risk :
                checkup.map(found -> found.with(Finding.Status.RISK)).orElse(List.of())) {
            items.add(new Item(
                    Severity.WARNING,
                    "doctor",
                    risk.node(),
                    risk.check(),
                    risk.finding().text(),
                    Optional.empty()));
        }
        surveys.values().stream()
                .flatMap(survey -> survey.concerns().stream())
                .forEach(concern -> items.add(new Item(
                        concern.severity(),
                        concern.kind().word(),
                        concern.name(),
                        concern.topic(),
                        concern.text(),
                        Optional.of(concern))));
        items.sort(comparing(Item::severity));
        return items;
    }
}
