package dev.baton.console.operator.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import dev.baton.queue.PayloadCodec;
import java.util.Base64;
import java.util.HexFormat;

/** A payload or a result, whose codec only the application knows. So it is taken for text if it looks like text. */
public final class Payload {
    public static final PayloadCodec<Payload> CODEC = PayloadCodec.of(payload -> payload.bytes.clone(), Payload::new);

    private static final int BYTES_IN_A_LINE = 16;
    private static final HexFormat HEX = HexFormat.ofDelimiter(" ");

    /** The control characters, but for those of white space and of a terminal's colours. */
    private static final CharMatcher BINARY =
            CharMatcher.inRange('\0', '\u001f').and(CharMatcher.noneOf("\t\n\r\f\u001b"));

    private final byte[] bytes;
    private final String text;
    private final boolean isText;

    private Payload(byte[] bytes) {
        this.bytes = bytes;
        text = new String(bytes, UTF_8);
        isText = Utf8.isWellFormed(bytes) && BINARY.matchesNoneOf(text);
    }

    public int size() {
        return bytes.length;
    }

    public boolean isText() {
        return isText;
    }

    /** Returns it as UTF-8, with a replacement for each byte that is not. */
    public String text() {
        return text;
    }

    public String base64() {
        return Base64.getEncoder().encodeToString(bytes);
    }

    /** Returns the text, or for binary data its size and its first bytes. */
    public String textOrSummary() {
        int shown = Math.min(size(), BYTES_IN_A_LINE / 2);
        return isText
                ? text
                : "binary, " + size() + " bytes: " + HEX.formatHex(bytes, 0, shown) + (shown < size() ? " ..." : "");
    }

    /** Returns up to so many of the first bytes in lines, each with its offset, its bytes in hex, and those as ASCII. */
    public String hexDump(int mostBytes) {
        StringBuilder dump = new StringBuilder();
        int end = Math.min(size(), mostBytes);
        for (int start = 0; start < end; start += BYTES_IN_A_LINE) {
            int lineEnd = Math.min(end, start + BYTES_IN_A_LINE);
            dump.append("%06x  %-47s  ".formatted(start, HEX.formatHex(bytes, start, lineEnd)));
            for (int i = start; i < lineEnd; i++) {
                dump.append(bytes[i] >= ' ' && bytes[i] <= '~' ? (char) bytes[i] : '.');
            }
            dump.append('\n');
        }
        return dump.toString();
    }
}
