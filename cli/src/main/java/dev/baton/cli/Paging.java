package dev.baton.cli;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.BaseEncoding;
import dev.baton.Page;
import dev.baton.internal.Checks;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a command that shows a part of a long list, and the reading that they ask for. */
final class Paging {
    /** Everything is printed at once, so it must fit in memory. */
    private static final int MOST_ROWS = 100_000;

    /** A cursor may hold a user's text, which must get through a shell as one word. */
    private static final BaseEncoding CURSORS = BaseEncoding.base64Url().omitPadding();

    @Option(names = "--max", paramLabel = "N", defaultValue = "20", description = "The most to show. Default: 20.")
    int max;

    @Option(names = "--after", paramLabel = "CURSOR", description = "Go on where an earlier run has ended.")
    @Nullable
    String after;

    /** Returns {@code --max} items, or fewer only if the list ends. */
    <T> Page<T> read(IntFunction<Page<T>> first, BiFunction<String, Integer, Page<T>> next) {
        return read(first, next, item -> true, 0);
    }

    /** As {@link #read(IntFunction, BiFunction)}, for the items that are wanted, without the first {@code skip} of them. */
    <T> Page<T> read(
            IntFunction<Page<T>> first,
            BiFunction<String, Integer, Page<T>> next,
            Predicate<? super T> isWanted,
            long skip) {
        Checks.count("--max", max, MOST_ROWS);
        checkArgument(skip >= 0, "--skip must not be negative, but is %s", skip);
        List<T> items = new ArrayList<>();
        Optional<String> cursor = Optional.ofNullable(after).map(Paging::decode);
        long toSkip = skip;
        do {
            // A cursor leads past its whole page, so no page may hold more than is still to be skipped or shown.
            int size = (int) Math.min(Checks.MOST_ITEMS, toSkip > 0 ? toSkip : max - items.size());
            Page<T> page = cursor.isPresent() ? next.apply(cursor.get(), size) : first.apply(size);
            List<T> wanted = page.items().stream().filter(isWanted).toList();
            if (toSkip > 0) {
                toSkip -= wanted.size();
            } else {
                items.addAll(wanted);
            }
            cursor = page.next();
        } while (cursor.isPresent() && items.size() < max);
        return Page.of(items, cursor.map(text -> CURSORS.encode(text.getBytes(UTF_8))));
    }

    private static String decode(String word) {
        checkArgument(CURSORS.canDecode(word), "--after must be a cursor that this command has printed");
        return new String(CURSORS.decode(word), UTF_8);
    }
}
