package dev.baton.spring;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Enums;
import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import dev.baton.Baton;
import dev.baton.OutagePolicy;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseLostException;
import dev.baton.lock.LeaseOptions;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotatedElementUtils;

/** Makes a method's guards from its annotations. */
final class Guards {

    // The leases that a thread holds for methods that end when they return, or with their transaction.
    private static final ThreadLocal<Map<String, Lease>> HELD = ThreadLocal.withInitial(HashMap::new);

    private Guards() {}

    /** Returns a method's guards, the outermost first. */
    static List<Guard> of(Baton baton, Site site, Ending ending) {
        Method method = site.method();
        return Stream.<Optional<Guard>>of(
                        Optional.ofNullable(AnnotatedElementUtils.findMergedAnnotation(method, RateLimited.class))
                                .map(it -> limit(baton, site, it)),
                        Optional.ofNullable(AnnotatedElementUtils.findMergedAnnotation(method, Locked.class))
                                .map(it -> lock(baton, site, it, ending == Ending.RETURN)),
                        Optional.ofNullable(AnnotatedElementUtils.findMergedAnnotation(method, Idempotent.class))
                                .map(it -> new Once(baton, site, it, ending)))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Guard limit(Baton baton, Site site, RateLimited settings) {
        Function<@Nullable Object[], String> key = site.key(settings.key());
        RateLimiter limiter = limiter(
                baton,
                site.name(settings.name()),
                Stream.of(settings.limits()).map(site::text).toList(),
                site.text(settings.onOutage()));
        return arguments -> {
            Decision decision = limiter.tryAcquire(key.apply(arguments));
            if (!decision.allowed()) {
                throw new RateLimitedException(limiter.name(), decision);
            }
            return new Guard.Pass() {};
        };
    }

    static RateLimiter limiter(Baton baton, String name, List<String> limits, String onOutage) {
        OutagePolicy policy = Enums.getIfPresent(
                        OutagePolicy.class, onOutage.strip().toUpperCase(Locale.ROOT))
                .toJavaUtil()
                .orElseThrow(() -> new IllegalArgumentException(
                        "\"" + onOutage + "\" is no outage policy. Write throw, allow or deny"));
        for (String limit : limits) {
            Preconditions.checkArgument(
                    !limit.matches("(?s).*\\d,\\d.*"),
                    "\"%s\" may be one limit or two. Write numbers without commas, and a space after a comma between limits",
                    limit);
        }
        return baton.limiter(
                        name,
                        limits.stream()
                                .flatMap(Splitter.on(',')::splitToStream)
                                .map(Limit::parse)
                                .toList())
                .withOutagePolicy(policy);
    }

    private static Guard lock(Baton baton, Site site, Locked settings, boolean reentrant) {
        Function<@Nullable Object[], String> key = site.key(settings.key());
        Duration wait = site.duration(settings.waitFor());
        LeaseOptions options = LeaseOptions.renewing(site.duration(settings.term()));
        return arguments -> {
            String name = key.apply(arguments);
            Map<String, Lease> held = reentrant ? HELD.get() : new HashMap<>();
            Lease outer = held.get(name);
            if (outer != null) {
                requireHeld(outer, outer.isHeld());
            }
            Lease lease = outer != null ? outer : baton.lock(name, options).acquireWithin(wait);
            held.put(name, lease);
            return new Guard.Pass() {
                @Override
                public Optional<Lease> lease() {
                    return Optional.of(lease);
                }

                @Override
                public CompletableFuture<?> exit(boolean succeeded, @Nullable Object result) {
                    if (outer != null) {
                        return completedFuture(true);
                    }
                    held.remove(name);
                    boolean valid = lease.isHeld();
                    // A release that fails goes on being tried, and says nothing against the work that was done.
                    return lease.async()
                            .release()
                            .exceptionally(failure -> valid)
                            .thenAccept(released -> requireHeld(lease, released || !succeeded));
                }
            };
        };
    }

    static void requireHeld(Lease lease, boolean held) {
        if (!held) {
            throw new LeaseLostException("The lease on \"" + lease.name() + "\" was lost while its method ran");
        }
    }
}
