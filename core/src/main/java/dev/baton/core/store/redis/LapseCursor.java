package dev.baton.core.store.redis;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.BaseEncoding;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A place among holds or reservations: behind the one that lapses at this time and has this id. It keeps its
 * meaning when that one is gone.
 */
record LapseCursor(long micros, String id) {
    private static final Pattern TEXT = Pattern.compile("(\\d{1,18})~([\\w-]+)");
    private static final BaseEncoding IDS = BaseEncoding.base64Url().omitPadding();

    /** Returns the place that a page's cursor names, or the start for null. */
    static LapseCursor parse(@Nullable String text) {
        if (text == null) {
            return new LapseCursor(0, "");
        }
        Matcher parts = TEXT.matcher(text);
        checkArgument(parts.matches() && IDS.canDecode(parts.group(2)), "\"%s\" is not a cursor of this listing", text);
        return new LapseCursor(Long.parseLong(parts.group(1)), new String(IDS.decode(parts.group(2)), UTF_8));
    }

    String text() {
        return micros + "~" + IDS.encode(id.getBytes(UTF_8));
    }
}
