package dev.baton.core.store.redis;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.BaseEncoding;
import dev.baton.Page;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A place in the listing of a hash.
 *
 * <p>{@code HSCAN} may give more fields than it was asked for, and gives a small hash whole. So a page takes as many as
 * it may in the order of their names, and the next one repeats that step of the scan and goes on behind the last name.
 * If the step then ends elsewhere, it has covered other fields, and is listed from its start so that none is missed.
 *
 * @param start the server's cursor for this step
 * @param end the server's cursor after it, if a page has taken a part of it, or else empty
 * @param lastName the last field of that part
 */
record HashCursor(String start, String end, String lastName) {
    private static final Pattern TEXT = Pattern.compile("(\\d{1,20})(?:\\.(\\d{1,20})\\.([\\w-]+))?");
    private static final BaseEncoding NAMES = BaseEncoding.base64Url().omitPadding();

    /** Returns the place that a page's cursor names, or the start for null. */
    static HashCursor parse(@Nullable String text) {
        if (text == null) {
            return new HashCursor(KeyScan.START_AND_END, "", "");
        }
        Matcher parts = TEXT.matcher(text);
        checkArgument(
                parts.matches()
                        && isScanCursor(parts.group(1))
                        && (parts.group(3) == null || NAMES.canDecode(parts.group(3))),
                "\"%s\" is not a cursor of this listing",
                text);
        return parts.group(2) == null
                ? new HashCursor(parts.group(1), "", "")
                : new HashCursor(parts.group(1), parts.group(2), new String(NAMES.decode(parts.group(3)), UTF_8));
    }

    /** Returns the {@code COUNT} for a page. It is a little less than the page takes, so that few steps are repeated. */
    static int countFor(int max) {
        return max - max / 8;
    }

    /** Returns the page at this place, given what the step from {@link #start} has found and where it has ended. */
    <T> Page<T> page(List<T> found, String endedAt, int max, Function<T, String> nameOf) {
        String listed = endedAt.equals(end) ? lastName : "";
        List<T> left = found.stream()
                .filter(each -> nameOf.apply(each).compareTo(listed) > 0)
                .sorted(Comparator.comparing(nameOf))
                .toList();
        if (left.size() <= max) {
            return Page.of(left, Optional.of(endedAt).filter(next -> !next.equals(KeyScan.START_AND_END)));
        }
        String last = NAMES.encode(nameOf.apply(left.get(max - 1)).getBytes(UTF_8));
        return Page.of(left.subList(0, max), Optional.of(start + "." + endedAt + "." + last));
    }

    private static boolean isScanCursor(String digits) {
        return new BigInteger(digits).bitLength() <= Long.SIZE;
    }
}
