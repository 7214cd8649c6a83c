package dev.baton.core.store.redis;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.io.BaseEncoding;
import java.util.List;

/** One item of a listing, as the texts by which it is ordered. A cursor is the last entry of a page. */
record CatalogEntry(List<String> fields) implements Comparable<CatalogEntry> {
    /** Comes before every other. */
    static final CatalogEntry START = of();

    private static final BaseEncoding URL_SAFE = BaseEncoding.base64Url().omitPadding();

    static CatalogEntry of(String... fields) {
        return new CatalogEntry(List.of(fields));
    }

    static CatalogEntry ofCursor(String cursor) {
        List<String> words = Splitter.on('.').splitToList(cursor);
        checkArgument(words.stream().allMatch(URL_SAFE::canDecode), "This is not a cursor that a listing has given");
        return new CatalogEntry(words.stream()
                .map(word -> new String(URL_SAFE.decode(word), UTF_8))
                .toList());
    }

    String toCursor() {
        return fields.stream()
                .map(field -> URL_SAFE.encode(field.getBytes(UTF_8)))
                .collect(joining("."));
    }

    String field(int index) {
        return fields.get(index);
    }

    int characters() {
        return fields.stream().mapToInt(String::length).sum();
    }

    @Override
    public int compareTo(CatalogEntry other) {
        for (int index = 0; index < Math.min(fields.size(), other.fields.size()); index++) {
            int order = field(index).compareTo(other.field(index));
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(fields.size(), other.fields.size());
    }
}
