package dev.baton.cli;

import static dev.baton.cli.Output.row;
import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import dev.baton.Durations;
import dev.baton.limit.Limit;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Looks at limiters' subjects, and resets them. */
@Command(
        name = "limits",
        description = "Lists, shows and resets limiters' subjects.",
        footer = {
            "",
            "Examples:",
            "  baton limits show api user:7 --limit 100/s --limit '5000 per 1h sliding'",
            "  baton limits reset api user:7"
        })
final class LimitsCommand extends OperatorCommand {
    // After the algorithm and period comes * for a shared limit, or the subject if the limiter has a shared limit.
    private static final Pattern PART = Pattern.compile("(?s):([a-z])([^:*]*)(?:(\\*)|:(.*))?");

    private record Usage(Session.Key key, String limiter, String subject, String window, boolean shared) {}

    @Command(description = "Lists the subjects that have usage.")
    void list(
            @Parameters(paramLabel = "NAME", arity = "0..1", description = "Only this limiter's.") @Nullable
                    String name) {
        print(session -> usage(session)
                .filter(each -> name == null || each.limiter.equals(name))
                .map(each -> row(
                        "name", each.limiter, "subject", each.subject, "window", each.window, "shared", each.shared)));
    }

    @Command(
            description =
                    "Shows what a subject has left. The server stores usage and no limits, so give the application's.")
    void show(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "SUBJECT") String subject,
            @Option(names = "--limit", required = true, paramLabel = "LIMIT") List<Limit> limits) {
        print(session -> session.baton.limiter(name, limits).peek(subject).limits().stream()
                .map(status -> row(
                        "limit",
                        status.limit().toString(),
                        "remaining",
                        status.remaining(),
                        "resetAfterMs",
                        status.resetAfter().toMillis())));
    }

    @Command(description = "Forgets what a subject has used of all its own limits.")
    void reset(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "SUBJECT") String subject,
            @Mixin Consent consent) {
        consent.require("Reset \"" + subject + "\" of limiter \"" + name + "\"?");
        print(session -> {
            long keys = usage(session)
                    .filter(each -> each.limiter.equals(name) && each.subject.equals(subject) && !each.shared)
                    .mapToLong(each -> (Long)
                            each.key.node().command("UNLINK", each.key.whole()).get(0))
                    .sum();
            if (keys == 0) {
                throw new Refusal("\"" + subject + "\" has used nothing of limiter \"" + name + "\". Check --prefix");
            }
            return Stream.of(row("reset", true));
        });
    }

    private static Stream<Usage> usage(Session session) {
        return session.keys("limit", ":*")
                .filter(key -> !key.part().startsWith(":receipt:"))
                .flatMap(key -> {
                    Matcher part = PART.matcher(key.part());
                    List<String> tag = Splitter.on(':').limit(2).splitToList(key.tag());
                    return !part.matches() || tag.size() < 2
                            ? Stream.empty()
                            : Stream.of(new Usage(
                                    key,
                                    Session.unescape(tag.get(0)),
                                    requireNonNullElse(part.group(4), Session.unescape(tag.get(1))),
                                    window(part.group(1), part.group(2)),
                                    part.group(3) != null));
                });
    }

    private static String window(String algorithm, String span) {
        String period = span.matches("\\d+") ? Durations.format(ofMillis(Long.parseLong(span))) : span;
        return Map.of("b", "bucket ", "s", "sliding ", "f", "fixed ").getOrDefault(algorithm, "calendar ") + period;
    }
}
