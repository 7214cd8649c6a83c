package dev.baton.cli;

import static dev.baton.cli.Output.row;

import dev.baton.Durations;
import dev.baton.Page;
import dev.baton.console.operator.limit.LimitOperations;
import dev.baton.console.operator.limit.LimiterSummary;
import dev.baton.console.operator.limit.Standing;
import dev.baton.console.operator.limit.SubjectReport;
import dev.baton.limit.Limit;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Looks at limiters and their subjects, and blocks or resets those. */
@Command(
        name = "limits",
        description = "Shows why a limiter refuses a subject, and blocks or resets it.",
        footer = {
            "",
            "Examples:",
            "  baton limits show api user:7",
            "  baton limits subjects api --search user:",
            "  baton limits block api user:7 10m",
            "  baton limits reset api user:7"
        })
final class LimitsCommand extends OperatorCommand {
    @Command(description = "Lists the limiters, with each set of limits that clients have published.")
    void limiters(@Mixin CatalogPaging paging) {
        printPage(session -> {
            Page<LimiterSummary> limiters = paging.read(session.operator.limits()::limiters);
            return Page.of(
                    limiters.items().stream()
                            .flatMap(limiter -> LimitRows.definitionRows(limiter).stream())
                            .toList(),
                    limiters.next());
        });
    }

    @Command(description = "Lists a limiter's subjects, and whether each is refused.")
    void subjects(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--blocked", description = "Only those that are blocked.") boolean onlyBlocked,
            @Mixin CatalogPaging paging) {
        printPage(session -> paging.read(query -> session.operator.limits().subjects(name, onlyBlocked, query))
                .map(LimitRows::subjectRow));
    }

    @Command(description = "Lists which subject has usage in which window. A search looks at the subjects.")
    void list(
            @Parameters(paramLabel = "NAME", arity = "0..1", description = "Only this limiter's.") @Nullable
                    String name,
            @Mixin CatalogPaging paging) {
        printPage(session -> paging.read(query -> session.operator.limits().usage(Optional.ofNullable(name), query))
                .map(LimitRows::usageRow));
    }

    @Command(description = "Shows a subject's usage against each limit, and when it can go on.")
    void show(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "SUBJECT") String subject,
            @Option(
                            names = "--limit",
                            paramLabel = "LIMIT",
                            description =
                                    "A limit of the application's, if its clients publish none. Repeat it for each. One that does not match the stored usage is refused.")
                    @Nullable
                    List<Limit> given) {
        print(session -> {
            LimitOperations limits = session.operator.limits();
            SubjectReport report =
                    given == null ? limits.subject(name, subject, true) : limits.subject(name, subject, given, true);
            if (report.standings().stream().anyMatch(Standing::contradictsPublished)) {
                note("These limits do not match those that clients have published. Leave out --limit to see those");
            } else if (given == null && report.verdict() == SubjectReport.Verdict.UNKNOWN) {
                note(
                        report.unexplained().isEmpty()
                                ? "The subject has no usage, and no client has published limits. Check the names and --prefix"
                                : "No client has published a limit for some of this usage. Give it with --limit");
            }
            return LimitRows.limitRows(report).stream();
        });
    }

    @Command(description = "Denies all of a subject's requests for a time. A block that ends later stays as it is.")
    void block(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "SUBJECT") String subject,
            @Parameters(paramLabel = "DURATION") Duration duration,
            @Mixin Consent consent) {
        consent.require(
                "Block \"" + subject + "\" of limiter \"" + name + "\" for " + Durations.format(duration) + "?");
        print(session -> {
            Duration left = session.operator.limits().block(name, subject, duration);
            return Stream.of(row("blocked", !left.isZero(), "blockedForMs", left.toMillis()));
        });
    }

    @Command(description = "Lifts a subject's block, and leaves its usage.")
    void unblock(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "SUBJECT") String subject,
            @Mixin Consent consent) {
        consent.require("Lift the block on \"" + subject + "\" of limiter \"" + name + "\"?");
        print(session -> {
            session.operator.limits().unblock(name, subject);
            return Stream.of(row("unblocked", true));
        });
    }

    @Command(description = "Forgets what a subject has used of all its own limits, and lifts its block.")
    void reset(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "SUBJECT") String subject,
            @Option(
                            names = "--thorough",
                            description = "Look through every key for limits that no client has published.")
                    boolean isThorough,
            @Mixin Consent consent) {
        consent.require("Reset \"" + subject + "\" of limiter \"" + name + "\"?");
        print(session -> {
            if (!session.operator.limits().reset(name, subject, isThorough)) {
                note("The published limits are reset. If clients of version 0.1 have others, add --thorough");
            }
            return Stream.of(row("reset", true));
        });
    }
}
