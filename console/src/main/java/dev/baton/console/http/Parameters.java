package dev.baton.console.http;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Multimaps;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The parameters of a query or the fields of a form, in their order. Immutable. */
public final class Parameters {
    /** No parameters. */
    public static final Parameters NONE = new Parameters(ImmutableListMultimap.of());

    private static final int MOST = 1000;

    private final ImmutableListMultimap<String, String> values;

    private Parameters(ImmutableListMultimap<String, String> values) {
        this.values = values;
    }

    /**
     * Reads {@code application/x-www-form-urlencoded} text.
     *
     * @throws IllegalArgumentException if it has a broken escape, or more than 1,000 parameters
     */
    public static Parameters parse(String encoded) {
        List<String> pairs = Splitter.on('&').omitEmptyStrings().splitToList(encoded);
        checkArgument(pairs.size() <= MOST, "The address or form has more than %s parameters", MOST);
        ImmutableListMultimap.Builder<String, String> values = ImmutableListMultimap.builder();
        for (String pair : pairs) {
            List<String> parts = Splitter.on('=').limit(2).splitToList(pair);
            values.put(decode(parts.get(0)), parts.size() == 2 ? decode(parts.get(1)) : "");
        }
        return new Parameters(values.build());
    }

    /** Returns parameters that have been decoded already. */
    public static Parameters of(Map<String, ? extends List<String>> decoded) {
        ImmutableListMultimap.Builder<String, String> values = ImmutableListMultimap.builder();
        decoded.forEach(values::putAll);
        return new Parameters(values.build());
    }

    /** Returns the first value of a parameter. */
    public Optional<String> first(String name) {
        return values.get(name).stream().findFirst();
    }

    /** Returns every value of a parameter. */
    public List<String> all(String name) {
        return values.get(name);
    }

    /** Returns a copy in which a parameter has just these values, which may be none. */
    public Parameters with(String name, List<String> newValues) {
        return new Parameters(ImmutableListMultimap.<String, String>builder()
                .putAll(Multimaps.filterKeys(values, key -> !name.equals(key)))
                .putAll(name, newValues)
                .build());
    }

    /** Returns the parameters' names. */
    public List<String> names() {
        return values.keySet().asList();
    }

    /** Returns the text that {@link #parse} reads. */
    public String encode() {
        return values.entries().stream()
                .map(entry ->
                        URLEncoder.encode(entry.getKey(), UTF_8) + "=" + URLEncoder.encode(entry.getValue(), UTF_8))
                .collect(joining("&"));
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("The address or form has a % that starts no escape", e);
        }
    }

    @Override
    public String toString() {
        return encode();
    }
}
