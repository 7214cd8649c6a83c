package dev.baton.console.page.limit;

import dev.baton.Durations;
import dev.baton.console.html.Field;
import dev.baton.console.html.Formats;
import dev.baton.console.web.Change;
import dev.baton.console.web.Visit;
import java.time.Duration;

/** What an operator can do to a subject. */
final class SubjectActions {
    private static final String DURATION = "for";

    private SubjectActions() {}

    static Change reset(Visit visit) {
        String name = visit.required(LimitPages.NAME);
        String subject = visit.required(LimitPages.SUBJECT);
        return Change.of("Reset " + subject + " of " + name + "?", "Reset", () -> {
                    boolean hasSeenAllKeys = visit.operator().limits().reset(name, subject, false);
                    return hasSeenAllKeys
                            ? "Reset " + subject
                            : "Reset the published limits of " + subject + ". If clients of version 0.1 have others,"
                                    + " run baton limits reset with --thorough";
                })
                .explainedBy("It gets back all the permits of its own limits, and loses its block and its reservations."
                        + " Shared limits stay as they are.")
                .destructive();
    }

    static Change block(Visit visit) {
        String name = visit.required(LimitPages.NAME);
        String subject = visit.required(LimitPages.SUBJECT);
        return Change.of("Block " + subject + " of " + name + "?", "Block", () -> {
                    Duration asked = Durations.parse(visit.required(DURATION).strip());
                    Duration left = visit.operator().limits().block(name, subject, asked);
                    return left.compareTo(asked) > 0
                            ? subject + " is already blocked for another " + Formats.duration(left)
                            : "Blocked " + subject + " for " + Formats.duration(asked);
                })
                .explainedBy("All its requests are refused for that time. Clients of version 0.1 ignore a block.")
                .asking(Field.text(DURATION, "For how long", "30s, 10m, 1h or 7d")
                        .withInitial("1h"));
    }

    static Change unblock(Visit visit) {
        String name = visit.required(LimitPages.NAME);
        String subject = visit.required(LimitPages.SUBJECT);
        return Change.of("Lift the block on " + subject + " of " + name + "?", "Lift block", () -> {
                    visit.operator().limits().unblock(name, subject);
                    return "Lifted the block on " + subject;
                })
                .explainedBy("Its usage stays as it is.");
    }
}
