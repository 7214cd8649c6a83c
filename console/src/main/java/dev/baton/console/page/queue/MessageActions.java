package dev.baton.console.page.queue;

import static dev.baton.console.html.Formats.count;
import static dev.baton.console.html.Formats.number;

import dev.baton.console.html.Link;
import dev.baton.console.operator.Refusal;
import dev.baton.console.operator.queue.DeadLetterFilter;
import dev.baton.console.operator.queue.DeadLetters;
import dev.baton.console.operator.queue.Messages;
import dev.baton.console.operator.queue.QueueOperations;
import dev.baton.console.operator.queue.Tally;
import dev.baton.console.web.Change;
import dev.baton.console.web.Visit;
import dev.baton.queue.ListedState;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** The changes to a queue's messages. None takes a message that came or died after its page was read. */
final class MessageActions {
    /** When the page was read, on the server's clock. */
    static final String SEEN = "seen";

    /** How many dead letters the page said that there are, or else estimated. */
    static final String COUNT = "count";

    static final String ESTIMATE = "estimate";

    /** The words of the chosen cause, for the question. */
    static final String REASON = "reason";

    /** Where an unfinished change to dead letters goes on, and whether it is a purge. */
    static final String FROM = "from";

    static final String PURGING = "purging";

    /** A proxy gives up on a request that takes much longer. */
    private static final Duration LONGEST_STEP = Duration.ofSeconds(20);

    private static final String RETRIED = "Each becomes ready with all its attempts, and will be handled again.";
    private static final String PURGED = "They are removed for good, with their payloads.";

    private MessageActions() {}

    static Change runNow(Visit visit) {
        Messages messages = QueuePages.queueOf(visit).messages();
        Instant seen = seenAt(visit);
        return Change.of(
                        "Run " + chosen(visit, "message") + " now?",
                        "Run now",
                        () -> report(messages.runNow(visit.all("id"), seen), "Made %s ready.", "message"))
                .explainedBy(
                        "Each becomes ready, and takes its turn behind those that are ready already. A pause still holds.");
    }

    static Change runRetriesNow(Visit visit) {
        QueueOperations queue = QueuePages.queueOf(visit);
        return Change.of(
                        "Run all retries of " + queue.name() + " now?",
                        "Run now",
                        () -> "Made " + count(queue.messages().runRetriesNow(), "message") + " ready.")
                .explainedBy(
                        "Up to " + number(Messages.MOST_CHOSEN)
                                + " messages that wait for a retry become ready. If what made them fail is not mended, each uses up an attempt.");
    }

    static Change cancel(Visit visit) {
        Messages messages = QueuePages.queueOf(visit).messages();
        Instant seen = seenAt(visit);
        return Change.of(
                        "Cancel " + chosen(visit, "message") + "?",
                        "Remove for good",
                        () -> report(messages.cancel(visit.all("id"), seen), "Cancelled %s.", "message"))
                .explainedBy(
                        "Each is removed for good, with any next run that is held behind it. One that a consumer has taken meanwhile is left alone.")
                .destructive();
    }

    static Change changeDead(Visit visit, DeadLetters.Action action) {
        Messages messages = QueuePages.queueOf(visit).messages();
        Instant seen = seenAt(visit);
        return ask(
                action,
                chosen(visit, "dead letter"),
                "",
                () -> report(
                        messages.changeDead(action, visit.all("id"), seen),
                        pastTenseOf(action) + " %s.",
                        "dead letter"));
    }

    static Change changeAllDead(Visit visit, DeadLetters.Action action) {
        QueueOperations queue = QueuePages.queueOf(visit);
        DeadLetterFilter filter = DeadLettersPage.filterOf(visit);
        Instant seen = seenAt(visit);
        Link list = DeadLettersPage.withFilterOf(visit, QueuePages.messages(queue.name(), ListedState.DEAD));
        AtomicReference<Optional<Link>> next =
                new AtomicReference<>(visit.optional(FROM).map(any -> list));
        Supplier<String> work = () -> {
            DeadLetters.Progress progress =
                    queue.deadLetters().change(action, filter, seen, visit.optional(FROM), LONGEST_STEP);
            progress.next()
                    .ifPresent(cursor -> next.set(Optional.of(list.with(SEEN, seen)
                            .with(FROM, cursor)
                            .with(PURGING, Optional.of(true).filter(any -> action == DeadLetters.Action.PURGE)))));
            return pastTenseOf(action) + " " + count(progress.changed(), "dead letter")
                    + (progress.next().isPresent() ? " so far. More are left." : ".");
        };
        return ask(
                        action,
                        filter.describe() + " in " + queue.name(),
                        howMany(visit)
                                + visit.optional(REASON)
                                        .map(reason -> "Their reason is \"" + reason + "\". ")
                                        .orElse("")
                                + "Any that has died since the page showed them is left alone. ",
                        work)
                .thenMaybeGoTo(next::get);
    }

    private static String howMany(Visit visit) {
        if (visit.optional(COUNT).isPresent()) {
            return "That is " + count(visit.requiredNumber(COUNT), "dead letter") + ". ";
        }
        return visit.optional(ESTIMATE).isPresent()
                ? "That is about " + count(visit.requiredNumber(ESTIMATE), "dead letter") + ". "
                : "That may be more than the page lists. ";
    }

    private static Change ask(DeadLetters.Action action, String which, String extent, Supplier<String> work) {
        return action == DeadLetters.Action.REDRIVE
                ? Change.of("Retry " + which + "?", "Retry", work).explainedBy(extent + RETRIED)
                : Change.of("Purge " + which + "?", "Purge", work)
                        .explainedBy(extent + PURGED)
                        .destructive();
    }

    private static String pastTenseOf(DeadLetters.Action action) {
        return action == DeadLetters.Action.REDRIVE ? "Retried" : "Purged";
    }

    private static String chosen(Visit visit, String noun) {
        return QueueActions.describe(noun, visit.all("id")) + " of " + visit.required("name");
    }

    /** @param sentence has a {@code %s} for how many were changed */
    private static String report(Tally tally, String sentence, String noun) {
        if (tally.changed() == 0) {
            throw new Refusal("Nothing was changed: " + tally.explanation());
        }
        return sentence.replace("%s", count(tally.changed(), noun))
                + (tally.leftAlone().isEmpty() ? "" : " Left alone: " + tally.explanation() + ".");
    }

    private static Instant seenAt(Visit visit) {
        try {
            return Instant.parse(visit.required(SEEN));
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException(SEEN + " must be a time, but is \"" + visit.required(SEEN) + "\"", e);
        }
    }
}
