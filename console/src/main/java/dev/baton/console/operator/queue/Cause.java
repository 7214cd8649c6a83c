package dev.baton.console.operator.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.baton.queue.QueuedMessage;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Why some dead letters died, with a {@code #} in place of whatever tells one of them from another: numbers, ids, times and
 * addresses.
 *
 * @param root the innermost exception, if the one that was thrown had a cause. One wrapper often hides several
 */
public record Cause(String reason, Optional<String> root) {
    private static final String CAUSED_BY = "Caused by: ";
    private static final String PLACEHOLDER = "#";
    private static final int ID_LENGTH = 12;

    /** What a queue adds to the reason of a dead letter whose id it has passed on. */
    private static final Pattern RENAMED =
            Pattern.compile(" \\(a later message has its id, \".*\"\\)$", Pattern.DOTALL);

    /** The name of an exception's class, which may have digits of its own. */
    private static final Pattern CLASS_NAME = Pattern.compile("(?:[a-z]\\w*+\\.)++[A-Z][\\w$]*+(?=:|$)");

    private static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern MAIL_ADDRESS = Pattern.compile("(?<![\\w.+-])[\\w.+-]++@[\\w-]++(?:\\.[\\w-]++)++");

    /** A word with a digit in it, or a long one of hex digits only. */
    private static final Pattern NUMBER_OR_ID = Pattern.compile("(?<!\\w)(?:[a-zA-Z_]*+\\d\\w*+|[a-fA-F]{8,}+(?!\\w))");

    /** The parts of one value, such as a date, an IP address, a signed amount or a list of ids. */
    private static final Pattern PARTS = Pattern.compile("(?:(?<!\\w)-)?#(?:(?:[-+.:/]|, ?)#)*+");

    public static Cause of(QueuedMessage<?> dead) {
        return of(dead.lastError().orElse(""), dead.lastStackTrace().orElse(""));
    }

    static Cause of(String reason, String stackTrace) {
        Optional<String> root =
                stackTrace.lines().filter(line -> line.startsWith(CAUSED_BY)).reduce((outer, inner) -> inner);
        return new Cause(
                withoutValues(RENAMED.matcher(reason).replaceFirst("")),
                root.map(line -> withoutValues(line.substring(CAUSED_BY.length()))));
    }

    /** Returns a short name, which is the same in every process and can be typed. */
    public String id() {
        String text = reason.length() + ":" + reason + root.orElse("");
        return Hashing.sha256().hashString(text, UTF_8).toString().substring(0, ID_LENGTH);
    }

    private static String withoutValues(String text) {
        Matcher className = CLASS_NAME.matcher(text);
        int start = className.lookingAt() ? className.end() : 0;
        String rest = text.substring(start);
        for (Pattern value : new Pattern[] {UUID, MAIL_ADDRESS, NUMBER_OR_ID, PARTS}) {
            rest = value.matcher(rest).replaceAll(PLACEHOLDER);
        }
        return text.substring(0, start) + rest;
    }
}
