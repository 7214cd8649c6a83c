package dev.baton.embedded;

import com.google.common.base.Enums;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The options of {@code SET} and {@code GETEX}. */
final class SetOptions {
    private final Set<String> given = new HashSet<>();
    private @Nullable ExpiryUnit unit;
    private String amount = "";

    private SetOptions(Arguments args, Set<String> flags) {
        Set<String> aboutExpiry = new HashSet<>();
        while (args.hasNext()) {
            String option = args.nextOption();
            ExpiryUnit named = Enums.getIfPresent(ExpiryUnit.class, option).orNull();
            if (named != null) {
                unit = named;
                amount = args.next();
            } else if (!flags.contains(option)) {
                throw Arguments.syntaxError();
            }
            given.add(option);
            if (named != null || option.equals("KEEPTTL") || option.equals("PERSIST")) {
                aboutExpiry.add(option);
            }
        }
        if (aboutExpiry.size() > 1 || (has("NX") && has("XX"))) {
            throw Arguments.syntaxError();
        }
    }

    static SetOptions ofSet(Arguments args) {
        return new SetOptions(args, Set.of("NX", "XX", "GET", "KEEPTTL"));
    }

    static SetOptions ofGetEx(Arguments args) {
        return new SetOptions(args, Set.of("PERSIST"));
    }

    boolean has(String option) {
        return given.contains(option);
    }

    /** Returns milliseconds since the epoch, or null if no option gives a time. */
    @Nullable
    Long expiry(Store store, Arguments args) {
        return unit == null ? null : unit.positiveInstant(amount, store, args);
    }
}
