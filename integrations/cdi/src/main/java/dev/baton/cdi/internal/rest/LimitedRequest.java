package dev.baton.cdi.internal.rest;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.cdi.internal.rest.HttpLimits.Rule;
import dev.baton.guard.CallStyle;
import dev.baton.guard.http.HeaderLimit.Charges;
import dev.baton.guard.http.HttpSubjects;
import dev.baton.guard.http.LimitRule;
import dev.baton.guard.http.RateLimitFields;
import dev.baton.guard.http.RequestSelector;
import dev.baton.limit.Decision;
import dev.baton.limit.RateLimiter;
import jakarta.ws.rs.container.ContainerRequestContext;
import java.security.Principal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What one request owes to the rules of {@code baton.http}. Its checks are chosen on the filter's thread, which alone may
 * ask who has signed in, and may then run on any.
 */
final class LimitedRequest {
    /** One question to a limiter. */
    interface Check extends Supplier<CompletableFuture<Decision>> {}

    private final List<Rule> rules;
    private final String address;
    private final CallStyle style;
    private final Executor mayBlock;
    private final Map<Rule, Charges> unsettled = new ConcurrentHashMap<>();
    private final List<Map.Entry<String, String>> headers = new CopyOnWriteArrayList<>();

    LimitedRequest(List<Rule> rules, String address, CallStyle style, Executor mayBlock) {
        this.rules = rules;
        this.address = address;
        this.style = style;
        this.mayBlock = mayBlock;
    }

    /** What the application's filters reject, such as a wrong password, must be charged too. */
    List<Check> checksBeforeOtherFilters(ContainerRequestContext request) {
        List<Check> checks = new ArrayList<>();
        for (Rule rule : rulesFor(request)) {
            if (rule.settings().subject() == LimitRule.Subject.ADDRESS) {
                checks.add(charge(rule, request, Optional.of(HttpSubjects.normalise(address))));
            } else if (rule.settings().subject() == LimitRule.Subject.HEADER) {
                watchHeader(rule, request).ifPresent(checks::add);
            }
        }
        return checks;
    }

    /** The other filters may find the principal or set the header. */
    List<Check> checksAfterOtherFilters(ContainerRequestContext request) {
        List<Check> checks = new ArrayList<>();
        for (Rule rule : rulesFor(request)) {
            if (rule.settings().subject() == LimitRule.Subject.PRINCIPAL) {
                Principal user = request.getSecurityContext().getUserPrincipal();
                checks.add(charge(rule, request, Optional.ofNullable(user).map(Principal::getName)));
            } else if (rule.settings().subject() == LimitRule.Subject.HEADER) {
                watchHeader(rule, request).ifPresent(checks::add);
                checks.add(charge(rule, request, headerOf(rule, request)));
            }
        }
        return checks;
    }

    /** Returns the headers that tell of the permits which the request has got. */
    List<Map.Entry<String, String>> headers() {
        return headers;
    }

    boolean isSettled() {
        return unsettled.isEmpty();
    }

    /** Ends the charges of the rules by header. Each is settled once at most. */
    CompletableFuture<?> settle(Function<Charges, CompletableFuture<?>> how) {
        return CompletableFuture.allOf(rules.stream()
                .flatMap(rule -> Optional.ofNullable(unsettled.remove(rule)).stream())
                .map(how)
                .toArray(CompletableFuture<?>[]::new));
    }

    private List<Rule> rulesFor(ContainerRequestContext request) {
        String method = request.getMethod();
        if (RequestSelector.isPreflight(method, request.getHeaders()::getFirst)) {
            return List.of();
        }
        // The path is decoded, so a semicolon may or may not start matrix parameters. A rule holds for both readings.
        String path = request.getUriInfo().getPath().replaceFirst("^/*", "/");
        String plainPath = path.replaceAll(";[^/]*", "");
        return rules.stream()
                .filter(rule -> rule.settings().selector().matches(method, path)
                        || rule.settings().selector().matches(method, plainPath))
                .toList();
    }

    /** Has the address pay if the application rejects the header. It acts once for a request. */
    private Optional<Check> watchHeader(Rule rule, ContainerRequestContext request) {
        return headerOf(rule, request)
                .filter(value -> !unsettled.containsKey(rule))
                .map(value -> () -> {
                    Charges charges = rule.headerLimit().begin(value, address, style);
                    return charges.askAddress().thenApply(decision -> {
                        if (decision.allowed()) {
                            unsettled.put(rule, charges);
                        }
                        return decision;
                    });
                });
    }

    private Check charge(Rule rule, ContainerRequestContext request, Optional<String> key) {
        LimitRule<Object> settings = rule.settings();
        // Finding a tenant's plan may take a query.
        Executor finder = settings.plans().isPresent() ? mayBlock : Runnable::run;
        return () -> CompletableFuture.supplyAsync(() -> settings.limiterFor(request, key), finder)
                .thenCompose(limiter -> acquire(rule, limiter, settings.subjectOf(key, address)))
                .thenApply(decision -> {
                    if (decision.allowed()) {
                        headers.addAll(RateLimitFields.of(decision));
                    }
                    return decision;
                });
    }

    private CompletableFuture<Decision> acquire(Rule rule, RateLimiter limiter, String subject) {
        Charges charges = unsettled.get(rule);
        return charges == null
                ? style.call(
                        () -> limiter.tryAcquire(subject), () -> limiter.async().tryAcquire(subject))
                : charges.charge(limiter, subject);
    }

    /** Runs checks in turn, and returns the first denial. */
    static CompletableFuture<Optional<Decision>> firstDenial(List<Check> checks) {
        CompletableFuture<Optional<Decision>> denial = completedFuture(Optional.empty());
        for (Check check : checks) {
            denial = denial.thenCompose(earlier -> earlier.isPresent()
                    ? completedFuture(earlier)
                    : check.get().thenApply(decision -> Optional.of(decision).filter(made -> !made.allowed())));
        }
        return denial;
    }

    private static Optional<String> headerOf(Rule rule, ContainerRequestContext request) {
        return Optional.ofNullable(request.getHeaders().getFirst(rule.settings().header()))
                .filter(value -> !value.isEmpty());
    }
}
