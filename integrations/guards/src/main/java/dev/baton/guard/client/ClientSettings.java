package dev.baton.guard.client;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Enums;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Ints;
import dev.baton.Baton;
import dev.baton.ConfigurationException;
import dev.baton.DataLoss;
import dev.baton.Durations;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The client's settings under {@code baton}, read as people write them. */
public final class ClientSettings {
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,10}) *(?:([kmg])i?)?b?");
    private static final int BITS_PER_SIZE_UNIT = 10;

    private static final Map<String, BiConsumer<Baton.Builder, String>> SETTERS = ImmutableMap.of(
            "baton.uri", Baton.Builder::uri,
            "baton.backend", Baton.Builder::backend,
            "baton.key-prefix", Baton.Builder::keyPrefix,
            "baton.call-timeout", (builder, text) -> builder.callTimeout(Durations.parse(text)),
            "baton.start-while-down", (builder, text) -> builder.startWhileDown(flag(text)),
            "baton.accept-data-loss", (builder, text) -> builder.acceptDataLoss(risks(text)),
            "baton.functions", (builder, text) -> builder.functions(flag(text)),
            "baton.combine-across-objects", (builder, text) -> builder.combineAcrossObjects(flag(text)),
            "baton.max-pending-calls", (builder, text) -> builder.maxPendingCalls(Integer.parseInt(text)),
            "baton.max-payload-size", (builder, text) -> builder.maxPayloadBytes(bytes(text)));

    private ClientSettings() {}

    /** Returns the settings' names, such as {@code baton.key-prefix}. */
    public static List<String> names() {
        return List.copyOf(SETTERS.keySet());
    }

    /**
     * Gives the builder each setting that has a value.
     *
     * @param valueOf the text for a name, or null if that is not set
     * @throws ConfigurationException that names the setting which is wrong
     */
    public static void apply(Baton.Builder builder, Function<String, @Nullable String> valueOf) {
        SETTERS.forEach((name, setter) -> {
            String text = valueOf.apply(name);
            try {
                if (text != null) {
                    setter.accept(builder, text.strip());
                }
            } catch (IllegalArgumentException e) {
                throw new ConfigurationException("A baton.* setting is wrong: " + name + ": " + e.getMessage(), e);
            }
        });
    }

    private static boolean flag(String text) {
        boolean on = text.matches("(?i)true|yes|on|1");
        checkArgument(on || text.matches("(?i)false|no|off|0"), "\"%s\" is neither true nor false", text);
        return on;
    }

    private static int bytes(String text) {
        Matcher size = SIZE.matcher(text);
        checkArgument(size.matches(), "\"%s\" is no size. Write it like 512KB or 2MB", text);
        String unit = size.group(2);
        int units = unit == null ? 0 : "KMG".indexOf(unit.toUpperCase(Locale.ROOT)) + 1;
        long number = Ints.saturatedCast(Long.parseLong(size.group(1)));
        return Ints.saturatedCast(number << (units * BITS_PER_SIZE_UNIT));
    }

    private static DataLoss[] risks(String text) {
        return Splitter.on(',')
                .trimResults()
                .omitEmptyStrings()
                .splitToStream(text)
                .map(ClientSettings::risk)
                .toArray(DataLoss[]::new);
    }

    /** Reads a risk in any case, and with any separator between its words. */
    private static DataLoss risk(String text) {
        String cause = text.toUpperCase(Locale.ROOT).replaceAll("[-_\\s]", "").replaceFirst("^ON", "");
        return Enums.getIfPresent(DataLoss.class, "ON_" + cause)
                .toJavaUtil()
                .orElseThrow(() -> new IllegalArgumentException("\"" + text
                        + "\" is no risk for accept-data-loss. Write any of on-failover, on-restart and on-eviction,"
                        + " with commas between them"));
    }
}
