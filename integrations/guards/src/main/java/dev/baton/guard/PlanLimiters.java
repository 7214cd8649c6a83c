package dev.baton.guard;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Enums;
import com.google.common.base.Splitter;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.baton.Baton;
import dev.baton.Durations;
import dev.baton.OutagePolicy;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One limiter's handles: that with its standard limits, and one for each plan. They all count the same usage. */
public final class PlanLimiters {
    private static final int MOST_PLANS = 1000;
    private static final Pattern PREFETCH = Pattern.compile("(?i)(\\d{1,18})\\s+for\\s+(.+)");

    private final RateLimiter standard;
    private final List<Limit> standardLimits;
    private final Function<List<Limit>, RateLimiter> create;
    private final Cache<List<Limit>, RateLimiter> byPlan =
            CacheBuilder.newBuilder().maximumSize(MOST_PLANS).build();

    private PlanLimiters(List<Limit> standardLimits, Function<List<Limit>, RateLimiter> create) {
        this.standardLimits = standardLimits;
        this.create = create;
        standard = create.apply(standardLimits);
    }

    /**
     * Reads a limiter's settings as people write them.
     *
     * @param limits each as {@link Limit#parse} reads it, or several with commas between them
     * @param onOutage throw, allow or deny, in any letter case
     * @throws IllegalArgumentException that says what cannot be read
     */
    public static PlanLimiters parse(Baton baton, String name, List<String> limits, String onOutage) {
        OutagePolicy policy = Enums.getIfPresent(
                        OutagePolicy.class, onOutage.strip().toUpperCase(Locale.ROOT))
                .toJavaUtil()
                .orElseThrow(() -> new IllegalArgumentException(
                        "\"" + onOutage + "\" is no outage policy. Write throw, allow or deny"));
        for (String limit : limits) {
            checkArgument(
                    !limit.matches("(?s).*\\d,\\d.*"),
                    "\"%s\" may be one limit or two. Write numbers without commas, and a space after a comma between limits",
                    limit);
        }
        List<Limit> parsed = limits.stream()
                .flatMap(Splitter.on(',')::splitToStream)
                .map(Limit::parse)
                .toList();
        return new PlanLimiters(parsed, plan -> baton.limiter(name, plan).withOutagePolicy(policy));
    }

    /**
     * Returns these handles with {@linkplain RateLimiter#withLocalDenials local denials}.
     *
     * @param atMost a duration such as {@code 1s}, or blank for none
     * @throws IllegalArgumentException that says what cannot be read
     */
    public PlanLimiters withLocalDenials(String atMost) {
        if (atMost.isBlank()) {
            return this;
        }
        Duration longest = Durations.parse(atMost);
        return new PlanLimiters(standardLimits, plan -> create.apply(plan).withLocalDenials(longest));
    }

    /**
     * Returns these handles with {@linkplain RateLimiter#withPrefetch prefetched permits}. A tenant's plan that cannot hold
     * so many goes without.
     *
     * @param setting the permits and their time, such as {@code 100 for 200ms}, or blank for none
     * @throws IllegalArgumentException that says what cannot be read, or that the standard limits cannot hold so many
     */
    public PlanLimiters withPrefetch(String setting) {
        if (setting.isBlank()) {
            return this;
        }
        Matcher parts = PREFETCH.matcher(setting.strip());
        checkArgument(parts.matches(), "The prefetch \"%s\" cannot be read: write it like 100 for 200ms", setting);
        long permits = Long.parseLong(parts.group(1));
        Duration atMost = Durations.parse(parts.group(2));
        // A standard limit of zero leaves all permits to the plans.
        boolean standardMustHold = standardLimits.stream().allMatch(limit -> limit.capacity() > 0);
        return new PlanLimiters(standardLimits, plan -> {
            boolean prefetches = (standardMustHold && plan.equals(standardLimits))
                    || plan.stream().allMatch(limit -> limit.capacity() >= permits);
            return prefetches ? create.apply(plan).withPrefetch(permits, atMost) : create.apply(plan);
        });
    }

    /** Returns the handle with the standard limits. */
    public RateLimiter standard() {
        return standard;
    }

    /** Returns the handle with a plan's limits, or the standard one if there are none. */
    public RateLimiter forPlan(List<Limit> limits) {
        return requireNonNull(limits, "A plan's limits are null. Return an empty list for the standard ones")
                        .isEmpty()
                ? standard
                : byPlan.asMap().computeIfAbsent(List.copyOf(limits), create);
    }
}
