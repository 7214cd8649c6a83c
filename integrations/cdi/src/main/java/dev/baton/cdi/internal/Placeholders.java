package dev.baton.cdi.internal;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.ConfigProvider;

/** Fills in <code>${name}</code> and <code>${name:default}</code> from MicroProfile Config. */
public final class Placeholders {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^{}:]+)(?::([^{}]*))?}");

    private Placeholders() {}

    /**
     * Returns an annotation's attribute with its properties' values.
     *
     * @throws IllegalArgumentException if one is not set and has no default
     */
    public static String resolve(String attribute) {
        String text = PLACEHOLDER.matcher(attribute).replaceAll(found -> Matcher.quoteReplacement(valueOf(found)));
        checkArgument(!text.contains("${"), "%s cannot be read: write ${name} or ${name:default}", attribute);
        return text;
    }

    private static String valueOf(MatchResult placeholder) {
        String value = ConfigProvider.getConfig()
                .getOptionalValue(placeholder.group(1), String.class)
                .orElse(placeholder.group(2));
        if (value == null) {
            throw new IllegalArgumentException("no property is set for " + placeholder.group());
        }
        return value;
    }
}
