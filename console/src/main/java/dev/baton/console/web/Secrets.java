package dev.baton.console.web;

import com.google.common.io.BaseEncoding;
import java.security.SecureRandom;

/** Makes values that nobody can guess. */
final class Secrets {
    /** How many hexadecimal digits each has. */
    static final int LENGTH = 32;

    private static final SecureRandom RANDOM = new SecureRandom();

    private Secrets() {}

    static String next() {
        byte[] bytes = new byte[LENGTH / 2];
        RANDOM.nextBytes(bytes);
        return BaseEncoding.base16().lowerCase().encode(bytes);
    }
}
