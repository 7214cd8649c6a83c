package dev.baton.spring.internal;

import dev.baton.guard.CallerNames;
import dev.baton.guard.method.Types;
import jakarta.servlet.http.HttpServletRequest;
import java.security.Principal;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.springframework.security.authentication.AnonymousAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.ReactiveSecurityContextHolder;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.util.ObjectUtils;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/**
 * Finds on whose behalf a call runs, as a text that is the same for all of one user's calls and differs between users.
 * Stored keys are derived from that text, so its form must not change. Each nested class is loaded only where its
 * library is.
 */
public final class Callers {
    /** The caller of work that is known to have no user. It is part of no key. */
    public static final String NOBODY = "nobody";

    /** The classes that call queues' handlers, scheduled jobs, brokers' listeners, and what runs at the start. */
    private static final Set<String> CALLING_FOR_NOBODY = Set.of(
            "dev.baton.core.queue.Job",
            "org.springframework.scheduling.support.ScheduledMethodRunnable",
            "org.springframework.scheduling.annotation.ScheduledAnnotationReactiveSupport",
            "org.springframework.messaging.handler.invocation.InvocableHandlerMethod",
            "org.springframework.boot.SpringApplication");

    /** The caller of all visitors who have not signed in. */
    public static final String ANONYMOUS = CallerNames.ANONYMOUS;

    private Callers() {}

    /** Returns the caller for a principal, which may be one of Spring Security's. */
    public static String of(Principal principal) {
        Optional<String> ofSecurity = Libraries.SECURITY ? Security.of(principal) : Optional.empty();
        return ofSecurity.orElseGet(() -> CallerNames.of("", principal));
    }

    public static boolean isAnonymous(Principal principal) {
        return Libraries.SECURITY && Security.isAnonymous(principal);
    }

    public static boolean isSignedIn(String caller) {
        return !caller.equals(ANONYMOUS) && !caller.equals(NOBODY);
    }

    /** Returns the user of Spring Security or else of the servlet container, {@link #NOBODY}, or nothing if it is unknown. */
    public static Optional<String> onThisThread() {
        Optional<String> caller = Libraries.SECURITY ? Security.onThisThread() : Optional.empty();
        return caller.or(() -> Libraries.SERVLETS ? Servlets.onThisThread() : Optional.empty())
                .or(() -> worksForNobody() ? Optional.of(NOBODY) : Optional.empty());
    }

    private static boolean worksForNobody() {
        return StackWalker.getInstance()
                .walk(frames ->
                        frames.map(StackWalker.StackFrame::getClassName).anyMatch(CALLING_FOR_NOBODY::contains));
    }

    /** The callers of subscriptions. */
    public static final class Reactive {
        private Reactive() {}

        /** Marks a subscription as work that has no user. */
        public static Context forNobody(Context context) {
            return context.put(Callers.class, NOBODY);
        }

        /** Returns the user in the subscriber's context, or else the one whose thread called the method. */
        public static Mono<Optional<String>> ofSubscriber(Optional<String> onCallingThread) {
            return Mono.deferContextual(context -> {
                Optional<String> fallback = onCallingThread.or(() -> context.getOrEmpty(Callers.class));
                return Libraries.SECURITY ? ReactiveSecurity.ofSubscriber(fallback) : Mono.just(fallback);
            });
        }
    }

    private static final class ReactiveSecurity {
        static Mono<Optional<String>> ofSubscriber(Optional<String> onCallingThread) {
            return Mono.deferContextual(context -> context.hasKey(SecurityContext.class)
                    ? ReactiveSecurityContextHolder.getContext()
                            .mapNotNull(SecurityContext::getAuthentication)
                            .map(Security::identify)
                            .defaultIfEmpty(ANONYMOUS)
                            .map(Optional::of)
                    : Mono.just(onCallingThread));
        }
    }

    private static final class Security {
        static Optional<String> onThisThread() {
            return Optional.ofNullable(SecurityContextHolder.getContext().getAuthentication())
                    .map(Security::identify);
        }

        static Optional<String> of(Principal principal) {
            return principal instanceof Authentication known ? Optional.of(identify(known)) : Optional.empty();
        }

        static boolean isAnonymous(Principal principal) {
            return principal instanceof AnonymousAuthenticationToken;
        }

        static String identify(Authentication authentication) {
            if (isAnonymous(authentication)) {
                return ANONYMOUS;
            }
            Object principal = authentication.getPrincipal();
            // Spring names a principal of an unknown type by its toString(), which by default differs for each request.
            if (principal != null && ObjectUtils.identityToString(principal).equals(authentication.getName())) {
                throw CallerNames.unnamed(
                        "The signed-in user is a " + principal.getClass().getName() + ", which has no name");
            }
            // Anyone can claim a name that has not been verified.
            return (authentication.isAuthenticated() ? "" : "unverified ")
                    + CallerNames.of(realm(authentication), authentication);
        }

        /** Returns who vouches for the name: a bearer token's issuer, or the provider of an OAuth 2 sign-in. */
        private static String realm(Authentication authentication) {
            Object realm = Types.property(authentication, "getTokenAttributes") instanceof Map<?, ?> claims
                    ? claims.get("iss")
                    : Types.property(authentication, "getAuthorizedClientRegistrationId");
            return Objects.toString(realm, "");
        }
    }

    /** The callers of servlets. */
    public static final class Servlets {
        private Servlets() {}

        /** Returns the user of a request that this thread is serving. */
        public static Optional<String> of(HttpServletRequest request) {
            Optional<String> ofSecurity = Libraries.SECURITY ? Security.onThisThread() : Optional.empty();
            return ofSecurity
                    .filter(Callers::isSignedIn)
                    .or(() -> Optional.ofNullable(request.getUserPrincipal()).map(Callers::of));
        }

        static Optional<String> onThisThread() {
            if (!(RequestContextHolder.getRequestAttributes() instanceof ServletRequestAttributes attributes)) {
                return Optional.empty();
            }
            Principal principal;
            try {
                principal = attributes.getRequest().getUserPrincipal();
            } catch (IllegalStateException e) {
                // The application handed the request to a thread that has outlived it.
                return Optional.empty();
            }
            return Optional.ofNullable(principal).map(found -> CallerNames.of("", found));
        }
    }
}
