package dev.baton.core.queue;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Prints an exception as {@link Throwable#printStackTrace} does, but within a bound. Cutting that method's output short
 * would lose the root cause, which comes last and says most. So here the exceptions of a chain share the room.
 *
 * <p>The exception is the application's. Any of its methods may throw or return null, and its causes may never end.
 */
final class StackTraces {
    /** In chars. */
    static final int LONGEST = 8000;

    /** Of a longer chain, half of these are its first exceptions, and half its last. */
    private static final int MOST_PRINTED = 8;

    private static final int MOST_FOLLOWED = 1000;
    private static final int MOST_SUPPRESSED = 3;

    /** Room for an exception's last lines, which count the frames and causes that are left out. */
    private static final int ROOM_FOR_COUNTS = 64;

    private StackTraces() {}

    static String print(Throwable failure) {
        List<Throwable> chain = chainOf(failure);
        int leftOut = Math.max(0, chain.size() - MOST_PRINTED);
        if (leftOut > 0) {
            chain.subList(MOST_PRINTED / 2, MOST_PRINTED / 2 + leftOut).clear();
        }

        StringBuilder text = new StringBuilder();
        List<StackTraceElement> enclosingFrames = List.of();
        for (int i = 0; i < chain.size(); i++) {
            int share = (LONGEST - text.length()) / (chain.size() - i) - ROOM_FOR_COUNTS;
            if (leftOut > 0 && i == MOST_PRINTED / 2) {
                text.append("... ").append(leftOut).append(" more causes\n");
            }
            Throwable each = chain.get(i);
            List<StackTraceElement> frames =
                    ask(() -> List.of(each.getStackTrace())).orElse(List.of());
            text.append(printOne(i == 0 ? "" : "Caused by: ", each, frames, enclosingFrames, share));
            enclosingFrames = frames;
        }
        return text.toString().stripTrailing();
    }

    /** Returns an exception's own description, or else its class's name. */
    static String describe(Throwable failure) {
        return ask(failure::toString).orElseGet(() -> failure.getClass().getName());
    }

    /** Returns the first code points of a text. */
    static String cut(String text, int codePoints) {
        return text.codePointCount(0, text.length()) <= codePoints
                ? text
                : text.substring(0, text.offsetByCodePoints(0, codePoints));
    }

    /** Returns an exception and its causes, the outermost first. */
    static List<Throwable> chainOf(Throwable failure) {
        List<Throwable> chain = new ArrayList<>();
        Set<Throwable> seen = Sets.newIdentityHashSet();
        Throwable next = failure;
        while (next != null && chain.size() < MOST_FOLLOWED && seen.add(next)) {
            chain.add(next);
            next = ask(next::getCause).orElse(null);
        }
        return chain;
    }

    /** Of its room, the description may take half, and those of the suppressed exceptions a quarter together. */
    private static String printOne(
            String caption,
            Throwable failure,
            List<StackTraceElement> frames,
            List<StackTraceElement> enclosingFrames,
            int room) {
        StringBuilder suppressed = new StringBuilder();
        Throwable[] others = failure.getSuppressed();
        for (int i = 0; i < Math.min(others.length, MOST_SUPPRESSED); i++) {
            suppressed.append(line("\tSuppressed: " + describe(others[i]), room / 4 / MOST_SUPPRESSED));
        }

        StringBuilder text = new StringBuilder(line(caption + describe(failure), room / 2));
        int printed = 0;
        for (StackTraceElement frame : frames.subList(0, frames.size() - countShared(frames, enclosingFrames))) {
            String line = "\tat " + frame + "\n";
            if (text.length() + line.length() + suppressed.length() > room) {
                break;
            }
            text.append(line);
            printed++;
        }
        if (printed < frames.size()) {
            text.append("\t... ").append(frames.size() - printed).append(" more\n");
        }
        return text.append(suppressed).toString();
    }

    /** Returns how many of the outermost frames two exceptions have in common. */
    private static int countShared(List<StackTraceElement> frames, List<StackTraceElement> others) {
        int shared = 0;
        while (shared < Math.min(frames.size(), others.size())
                && frames.get(frames.size() - 1 - shared).equals(others.get(others.size() - 1 - shared))) {
            shared++;
        }
        return shared;
    }

    /** Returns a line of at most so many chars, which does not end in half of a surrogate pair. */
    private static String line(String text, int room) {
        int end = Math.min(text.length(), room - 1);
        boolean splitsPair = end > 0 && Character.isHighSurrogate(text.charAt(end - 1));
        return text.substring(0, splitsPair ? end - 1 : end) + "\n";
    }

    /** Returns what a method of the application's exception gives, or nothing if that is null or it throws. */
    private static <T> Optional<T> ask(Supplier<@Nullable T> method) {
        try {
            return Optional.ofNullable(method.get());
        } catch (Throwable e) {
            return Optional.empty();
        }
    }
}
