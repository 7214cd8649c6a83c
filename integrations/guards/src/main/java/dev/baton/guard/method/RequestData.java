package dev.baton.guard.method;

import static com.google.common.base.Preconditions.checkArgument;

import dev.baton.guard.Fingerprints;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells the data of a request from the machinery that carries it, for {@link Fingerprints}. */
public final class RequestData {
    /** The packages of common libraries whose objects are machinery. Kotlin's tuples are data. */
    private static final String LIBRARIES = "jakarta\\.|reactor\\.|org\\.reactivestreams\\.|io\\.reactivex\\."
            + "|io\\.smallrye\\.|kotlinx\\.coroutines\\.|kotlin\\.(coroutines\\.|Function|Lazy)"
            + "|org\\.hibernate\\.|org\\.apache\\.kafka\\.|org\\.slf4j\\.";

    private static final Pattern JSON_TREES =
            Pattern.compile("(com\\.fasterxml|tools)\\.jackson\\.databind\\.JsonNode");

    private final Pattern machineryNames;

    private final ClassValue<Boolean> machinery = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            // A record is data even if it implements one of a framework's interfaces.
            boolean isApplicationsRecord =
                    type.isRecord() && !machineryNames.matcher(type.getName()).matches();
            return !type.isEnum() && !isApplicationsRecord && Types.isNamed(machineryNames, type);
        }
    };

    /** Creates one for a framework, whose own classes have names that start with a match of a regular expression. */
    public RequestData(String frameworkPackages) {
        machineryNames = Pattern.compile("(" + frameworkPackages + "|" + LIBRARIES + ").*");
    }

    /**
     * Returns the positions of the arguments that are not ignored.
     *
     * @param names the parameters' names, or none if the compiler has left them out
     * @throws IllegalArgumentException if an ignored name is none of them
     */
    public static IntStream positions(int parameters, List<String> names, List<String> ignored) {
        for (String name : ignored) {
            checkArgument(names.contains(name), "it ignores \"%s\", which is none of the arguments %s", name, names);
        }
        return IntStream.range(0, parameters).filter(i -> i >= names.size() || !ignored.contains(names.get(i)));
    }

    /** Returns whether objects of a class belong to a framework or library, and are no part of a request. */
    public boolean isMachinery(Class<?> type) {
        return machinery.get(type);
    }

    /** Returns what counts of a value, or null if nothing does. */
    public @Nullable Object dataOf(Object value) {
        if (isMachinery(value.getClass())) {
            return null;
        }
        return Types.isNamed(JSON_TREES, value.getClass()) ? value.toString() : value;
    }
}
