package dev.baton.cli;

import static dev.baton.cli.Output.row;

import dev.baton.Durations;
import dev.baton.core.store.Catalog;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Looks at limiters' subjects, and blocks or resets them. */
@Command(
        name = "limits",
        description = "Lists, shows, blocks and resets limiters' subjects.",
        footer = {
            "",
            "Examples:",
            "  baton limits show api user:7 --limit 100/s --limit '5000 per 1h sliding'",
            "  baton limits block api user:7 10m",
            "  baton limits reset api user:7"
        })
final class LimitsCommand extends OperatorCommand {

    @Command(description = "Lists the subjects that have usage.")
    void list(
            @Parameters(paramLabel = "NAME", arity = "0..1", description = "Only this limiter's.") @Nullable
                    String name) {
        print(session -> session.catalog.usage().stream()
                .filter(each -> name == null || each.limiter().equals(name))
                .map(each -> row(
                        "name",
                        each.limiter(),
                        "subject",
                        each.subject(),
                        "window",
                        window(each),
                        "shared",
                        each.isShared())));
    }

    @Command(
            description =
                    "Shows what a subject has left. The server stores usage and no limits, so give the application's.")
    void show(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "SUBJECT") String subject,
            @Option(names = "--limit", required = true, paramLabel = "LIMIT") List<Limit> limits) {
        print(session -> {
            Decision seen = session.baton.limiter(name, limits).peek(subject);
            return seen.limits().stream()
                    .map(status -> row(
                            "limit",
                            status.limit().toString(),
                            "remaining",
                            status.remaining(),
                            "resetAfterMs",
                            status.resetAfter().toMillis(),
                            "blockedForMs",
                            seen.isBlocked() ? seen.retryAfter().toMillis() : 0L));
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
            // A block holds whatever the limits are, so any will do.
            RateLimiter limiter = session.baton.limiter(name, Limit.parse("1/s"));
            limiter.blockFor(subject, duration);
            return Stream.of(row("blocked", limiter.peek(subject).isBlocked()));
        });
    }

    @Command(description = "Forgets what a subject has used of all its own limits, and lifts its block.")
    void reset(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "SUBJECT") String subject,
            @Mixin Consent consent) {
        consent.require("Reset \"" + subject + "\" of limiter \"" + name + "\"?");
        print(session -> {
            if (!session.catalog.forgetUsage(name, subject)) {
                throw new Refusal("\"" + subject + "\" has used nothing of limiter \"" + name + "\". Check --prefix");
            }
            return Stream.of(row("reset", true));
        });
    }

    private static String window(Catalog.Usage usage) {
        String algorithm = switch (usage.algorithm()) {
            case TOKEN_BUCKET -> "bucket";
            case SLIDING_WINDOW -> "sliding";
            case FIXED_WINDOW -> "fixed";
            case CALENDAR_DAY, CALENDAR_MONTH -> "calendar";
        };
        return algorithm + " "
                + usage.period().map(Durations::format).or(usage::zone).orElseThrow()
                + usage.unit().map(unit -> " counting " + unit).orElse("");
    }
}
