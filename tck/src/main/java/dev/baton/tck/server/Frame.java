package dev.baton.tck.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One value of RESP2 or RESP3, together with the bytes that it was read from. */
public final class Frame {
    private final char type;
    private final @Nullable String text;
    private final List<Frame> items = new ArrayList<>();
    // One char for each byte, so that a frame is passed on exactly as it came.
    private final String wire;

    /** Reads a frame. */
    public Frame(InputStream in) throws IOException {
        StringBuilder read = new StringBuilder();
        for (int b = 0; b != '\n'; read.append((char) b)) {
            if ((b = in.read()) < 0) {
                throw new EOFException("The connection was closed");
            }
        }
        type = read.charAt(0);
        String line = read.substring(1).stripTrailing();
        String content = line;
        if ("$=!*~>%".indexOf(type) >= 0) {
            int size = Integer.parseInt(line);
            if (size < 0) {
                content = null;
            } else if ("$=!".indexOf(type) >= 0) {
                byte[] body = in.readNBytes(size + 2);
                if (body.length < size + 2) {
                    throw new EOFException("The connection was closed");
                }
                content = new String(body, 0, size, UTF_8);
                read.append(new String(body, ISO_8859_1));
            } else {
                for (int i = type == '%' ? 2 * size : size; i > 0; i--) {
                    Frame item = new Frame(in);
                    items.add(item);
                    read.append(item.wire);
                }
            }
        }
        text = type == '_' ? null : content;
        wire = read.toString();
    }

    /** Encodes a command. */
    public static byte[] command(String... words) {
        StringBuilder out = new StringBuilder("*" + words.length + "\r\n");
        for (String word : words) {
            out.append('$')
                    .append(word.getBytes(UTF_8).length)
                    .append("\r\n")
                    .append(word)
                    .append("\r\n");
        }
        return out.toString().getBytes(UTF_8);
    }

    /** Returns the bytes that were read. */
    public byte[] bytes() {
        return wire.getBytes(ISO_8859_1);
    }

    /** Returns whether this is an error. */
    public boolean isError() {
        return type == '-' || type == '!';
    }

    /** Returns whether this is a RESP3 push. */
    public boolean isPush() {
        return type == '>';
    }

    /** Returns the text of a string, number or error. */
    public String text() {
        return text == null ? "" : text;
    }

    /** Returns the text of each item of an array. */
    public List<String> words() {
        return items.stream().map(Frame::text).toList();
    }

    /** Returns a {@link Long}, a {@link String}, a list of these, or null. */
    public @Nullable Object value() {
        if (text != null && "*~>%".indexOf(type) >= 0) {
            return items.stream().map(Frame::value).toList();
        }
        return type == ':' ? Long.valueOf(text()) : text;
    }
}
