package dev.baton.core.store.redis;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import java.nio.ByteBuffer;
import java.util.List;

/** Writes and reads runs of texts, each as its length in UTF-8, a colon, and its bytes. */
final class Texts {
    private Texts() {}

    /** Returns the texts one after the other. */
    static byte[] join(List<String> texts) {
        StringBuilder joined = new StringBuilder();
        for (String text : texts) {
            joined.append(Utf8.encodedLength(text)).append(':').append(text);
        }
        return joined.toString().getBytes(UTF_8);
    }

    /** Reads the next text. */
    static String text(ByteBuffer bytes) {
        long length = number(bytes);
        checkArgument(length >= 0 && length <= bytes.remaining(), "A text is longer than what holds it");
        return text(bytes, (int) length);
    }

    /** Reads a text whose length is known. */
    static String text(ByteBuffer bytes, int length) {
        byte[] text = new byte[length];
        bytes.get(text);
        return new String(text, UTF_8);
    }

    /** Reads ASCII characters, and the one that ends them. */
    static String word(ByteBuffer bytes, char end) {
        StringBuilder word = new StringBuilder();
        for (byte next = bytes.get(); next != end; next = bytes.get()) {
            word.append((char) next);
        }
        return word.toString();
    }

    /** Reads digits, and the byte that ends them. */
    static long number(ByteBuffer bytes) {
        long number = 0;
        for (byte next = bytes.get(); Character.isDigit(next); next = bytes.get()) {
            number = number * 10 + next - '0';
        }
        return number;
    }
}
