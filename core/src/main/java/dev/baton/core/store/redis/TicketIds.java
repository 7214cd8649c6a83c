package dev.baton.core.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.PercentEscaper;
import java.net.URLDecoder;
import java.util.Optional;

/**
 * Puts a process into a ticket's id, and reads it back.
 *
 * <p>A ticket's label is its process, unless the application has given a label of its own. The process then goes into the
 * id, which every script stores and passes on unread. The label would not do, since version 0.1 shows it as it is, and
 * applications compare it with their candidates' names. That version imports only ids whose last part has letters, digits
 * and underscores. So {@code 7@web-1} is {@code <client>.<number>_7_40web_2D1}.
 */
final class TicketIds {
    private static final char ESCAPE = '_';
    private static final PercentEscaper ALL_BUT_LETTERS_AND_DIGITS = new PercentEscaper("", false);

    private TicketIds() {}

    /** Returns what follows the number in the ids of this process's tickets. */
    static String suffix(String process) {
        return ESCAPE + ALL_BUT_LETTERS_AND_DIGITS.escape(process).replace('%', ESCAPE);
    }

    /** Returns the process in an id, if it has one. A client's id may have underscores, and a number has none. */
    static Optional<String> processOf(String id) {
        int start = id.indexOf(ESCAPE, id.indexOf('.') + 1);
        return start < 0
                ? Optional.empty()
                : Optional.of(URLDecoder.decode(id.substring(start + 1).replace(ESCAPE, '%'), UTF_8));
    }
}
