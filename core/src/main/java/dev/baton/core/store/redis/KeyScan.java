package dev.baton.core.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.AbstractIterator;
import dev.baton.core.async.Blocking;
import dev.baton.core.call.AdminCommands;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Walks the keys that match a pattern on every primary, a page of each at a time. It blocks for each page, and can be
 * interrupted. The server may give a key more than once.
 */
final class KeyScan extends AbstractIterator<List<KeyScan.Found>> {
    /** The cursor of the first page, and the one that follows the last. */
    static final String START_AND_END = "0";

    private static final String PAGE_SIZE = "1000";

    private final AdminCommands admin;
    private final String what;
    private final String pattern;
    private Map<String, Page> pages = Map.of();

    record Found(String primary, String key) {}

    /** A reply to {@code SCAN}. */
    record Page(String cursor, List<String> items) {
        static Page of(List<Object> reply) {
            return new Page(
                    text(reply.get(0)),
                    ((List<?>) reply.get(1)).stream().map(Page::text).toList());
        }

        boolean isLast() {
            return cursor.equals(START_AND_END);
        }

        private static String text(Object bytes) {
            return new String((byte[]) bytes, UTF_8);
        }
    }

    /** {@code what} is how a failure names the walk. */
    KeyScan(AdminCommands admin, String what, String pattern) {
        this.admin = admin;
        this.what = what;
        this.pattern = pattern;
    }

    /** Returns a pattern that matches only this text. */
    static String literal(String text) {
        return text.replaceAll("[*?\\[\\]\\\\]", "\\\\$0");
    }

    /** Returns whether these are the last pages of all primaries. */
    static boolean isEnd(Map<String, Page> pages) {
        return !pages.isEmpty() && pages.values().stream().allMatch(Page::isLast);
    }

    /** Asks each primary for its next page, for a caller that keeps its own place. The first pages follow an empty map. */
    CompletableFuture<Map<String, Page>> pagesAfter(Map<String, Page> earlier) {
        return admin.onEach(what, primary -> after(primary, earlier.get(primary)));
    }

    @Override
    protected @Nullable List<Found> computeNext() {
        if (isEnd(pages)) {
            return endOfData();
        }
        pages = Blocking.await(what, () -> pagesAfter(pages));
        List<Found> found = new ArrayList<>();
        pages.forEach((primary, page) -> page.items.forEach(key -> found.add(new Found(primary, key))));
        return found;
    }

    private CompletableFuture<Page> after(String primary, @Nullable Page last) {
        if (last != null && last.isLast()) {
            return completedFuture(new Page(START_AND_END, List.of()));
        }
        String cursor = last == null ? START_AND_END : last.cursor;
        return admin.command(primary, List.of("SCAN", cursor, "MATCH", pattern, "COUNT", PAGE_SIZE))
                .thenApply(Page::of);
    }
}
