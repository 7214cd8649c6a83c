package dev.baton.embedded;

import com.google.common.primitives.Longs;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads, adds and writes numbers as Redis does, which is stricter than Java. */
final class Numbers {
    private static final Pattern DECIMAL = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,4})?");
    private static final Pattern INFINITY = Pattern.compile("(?i)[+-]?inf(inity)?");

    /** The places that {@code INCRBYFLOAT} keeps, and the digits from which a score is written with an exponent. */
    private static final int MOST_DIGITS = 17;

    private static final int SMALLEST_PLAIN_EXPONENT = -4;

    private Numbers() {}

    /** Returns null unless the text is an integer in its one usual spelling: no plus sign, no space, no leading zero. */
    static @Nullable Long tryParseInteger(String text) {
        Long value = Longs.tryParse(text);
        return value != null && value.toString().equals(text) ? value : null;
    }

    static long parseInteger(String text) {
        return parseInteger(text, "ERR value is not an integer or out of range");
    }

    static long parseInteger(String text, String error) {
        Long value = tryParseInteger(text);
        if (value == null) {
            throw Commands.error(error);
        }
        return value;
    }

    static double parseFloat(String text) {
        return parseFloat(text, "ERR value is not a valid float");
    }

    static double parseFloat(String text, String error) {
        if (DECIMAL.matcher(text).matches() && Double.isFinite(Double.parseDouble(text))) {
            return Double.parseDouble(text);
        } else if (INFINITY.matcher(text).matches()) {
            return text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        throw Commands.error(error);
    }

    static long add(long value, long increment) {
        try {
            return Math.addExact(value, increment);
        } catch (ArithmeticException e) {
            throw Commands.error("ERR increment or decrement would overflow");
        }
    }

    /** Adds in decimal, so that 0.1 and 0.2 give 0.3, as they do in Redis's long doubles. */
    static String addFloats(String value, String increment) {
        if (!Double.isFinite(parseFloat(value) + parseFloat(increment))) {
            throw Commands.error("ERR increment would produce NaN or Infinity");
        }
        return new BigDecimal(value)
                .add(new BigDecimal(increment))
                .setScale(MOST_DIGITS, RoundingMode.HALF_EVEN)
                .stripTrailingZeros()
                .toPlainString();
    }

    /** Returns a short text that reads back as the same number, as Redis 7.2 and later do. */
    static String formatScore(double score) {
        if (Double.isInfinite(score)) {
            return score > 0 ? "inf" : "-inf";
        }
        BigDecimal decimal = BigDecimal.valueOf(score).stripTrailingZeros();
        int exponent = decimal.precision() - decimal.scale() - 1;
        return exponent >= SMALLEST_PLAIN_EXPONENT && exponent < MOST_DIGITS
                ? decimal.toPlainString()
                : String.format(Locale.ROOT, "%." + (decimal.precision() - 1) + "e", decimal);
    }
}
