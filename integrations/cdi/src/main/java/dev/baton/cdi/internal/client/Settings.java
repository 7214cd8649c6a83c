package dev.baton.cdi.internal.client;

import static java.util.Comparator.comparingInt;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.baton.ConfigurationException;
import dev.baton.cdi.internal.DiscoveredSingleton;
import dev.baton.guard.client.ClientSettings;
import dev.baton.guard.http.LimitRule;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;
import org.eclipse.microprofile.config.ConfigValue;

/**
 * The properties under {@code baton}. Names are compared by their letters and digits alone, so {@code baton.key-prefix} is
 * also {@code baton.keyPrefix}, {@code BATON_KEY_PREFIX} and Spring's {@code BATON_KEYPREFIX}.
 */
@DiscoveredSingleton
public final class Settings {
    public static final String MONITORED_QUEUES = "baton.monitored-queues";
    static final String SHUTDOWN_TIMEOUT = "baton.shutdown-timeout";

    private static final List<String> NAMES = Stream.concat(
                    ClientSettings.names().stream(), Stream.of(MONITORED_QUEUES, SHUTDOWN_TIMEOUT))
            .toList();

    private static final Pattern OF_BATON = Pattern.compile("(?is)baton[._].*");
    private static final Pattern OF_HTTP_RULE = Pattern.compile("(?i)baton[._]http[._](?<rule>.+?)[._]"
            + "(exclude.?paths|paths|methods|limits|plans|subject|on.?outage|local.?denials|prefetch)");

    /** What Baton's command line and its TCK put in a process's environment, and Kubernetes for a service named baton. */
    private static final Pattern NO_SETTING = Pattern.compile(
            "(?i)baton[._](server|fencing.token|(run|tck)[._].*|(.+[._])?(service.host|port|service.port.*|port.\\d.*))");

    /** A list in YAML becomes a property for each element. */
    private static final Pattern INDEX = Pattern.compile("\\[\\d+]$");

    private final Config config = ConfigProvider.getConfig();

    /** The spellings of each setting that the application has used. */
    private final ListMultimap<String, String> spellings = ArrayListMultimap.create();

    private final Map<String, String> httpRuleNames = new TreeMap<>();

    Settings() {
        for (String property : config.getPropertyNames()) {
            if (OF_BATON.matcher(property).matches()
                    && !NO_SETTING.matcher(property).matches()) {
                add(INDEX.matcher(property).replaceFirst(""));
            }
        }
    }

    /** Returns a setting's text, from the source with the highest ordinal. An empty one is not set. */
    public Optional<String> text(String name) {
        // A source need not list its properties.
        return Stream.concat(Stream.of(name), spellings.get(plain(name)).stream())
                .map(this::valuesOf)
                .filter(values -> !values.isEmpty())
                .max(comparingInt(values -> values.get(0).getSourceOrdinal()))
                .map(values -> values.stream().map(Settings::textOf).collect(Collectors.joining(", ")))
                .filter(text -> !text.isEmpty());
    }

    /** Returns the parts between a setting's commas. */
    public List<String> list(String name) {
        return Splitter.on(',')
                .trimResults()
                .omitEmptyStrings()
                .splitToList(text(name).orElse(""));
    }

    /** Returns the rules of {@code baton.http}, by the name of their limiter. */
    public Map<String, LimitRule.Settings> httpRules() {
        Map<String, LimitRule.Settings> rules = new TreeMap<>();
        httpRuleNames.values().forEach(name -> rules.put(name, new HttpRuleSettings(this, "baton.http." + name + ".")));
        return rules;
    }

    private void add(String property) {
        spellings.put(plain(property), property);
        Matcher http = OF_HTTP_RULE.matcher(property);
        if (http.matches()) {
            addHttpRule(http.group("rule"), property.startsWith("baton.http."));
        } else if (plain(property).startsWith("batonidempotency")) {
            throw new ConfigurationException(property + " would have no effect, since only the Spring Boot starter"
                    + " honours the Idempotency-Key header. Put @Idempotent on the resource's method instead");
        } else if (NAMES.stream().noneMatch(name -> plain(name).equals(plain(property)))) {
            throw new ConfigurationException(property
                    + " is none of Baton's settings. Correct it, or move it to another" + " prefix. The settings are "
                    + String.join(", ", NAMES) + " and those of baton.http.NAME");
        }
    }

    /** An environment variable loses a name's case and dashes, so a file's spelling names the limiter if there is one. */
    private void addHttpRule(String name, boolean isDotted) {
        if (isDotted && !name.contains(".")) {
            httpRuleNames.put(plain(name), name);
        } else {
            httpRuleNames.putIfAbsent(plain(name), name.toLowerCase(Locale.ROOT).replaceAll("[._]", "-"));
        }
    }

    private List<ConfigValue> valuesOf(String property) {
        ConfigValue whole = config.getConfigValue(property);
        return whole.getRawValue() != null
                ? List.of(whole)
                : Stream.iterate(0, index -> index + 1)
                        .map(index -> config.getConfigValue(property + "[" + index + "]"))
                        .takeWhile(element -> element.getRawValue() != null)
                        .toList();
    }

    private static String textOf(ConfigValue value) {
        if (value.getValue() == null && !value.getRawValue().isBlank()) {
            throw new ConfigurationException(value.getName() + " refers to a property that is not set");
        }
        return value.getValue() == null ? "" : value.getValue().strip();
    }

    private static String plain(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
    }
}
