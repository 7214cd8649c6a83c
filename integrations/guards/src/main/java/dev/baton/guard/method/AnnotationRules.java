package dev.baton.guard.method;

import static com.google.common.base.Preconditions.checkArgument;

import dev.baton.ConfigurationException;
import dev.baton.counter.KeyReusedException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the guards' annotations mean, and which uses of them are mistakes, in every framework that has them. */
public final class AnnotationRules {
    private AnnotationRules() {}

    /** Returns the exception for an annotation that cannot work. */
    public static ConfigurationException mistake(String method, String reason, @Nullable Throwable cause) {
        return new ConfigurationException("Baton's annotation on " + method + " cannot work: " + reason, cause);
    }

    /** Returns why a subclass of the owner cannot override a method, as a proxy must. */
    public static Optional<String> whyUnreachable(Method method, Class<?> owner) {
        int modifiers = method.getModifiers();
        if (Modifier.isPrivate(modifiers) || Modifier.isStatic(modifiers) || Modifier.isFinal(modifiers)) {
            return Optional.of("a proxy cannot reach a private, static or final method. In Kotlin make it open, as the"
                    + " kotlin-spring and all-open plugins do");
        }
        boolean packagePrivate = !Modifier.isPublic(modifiers) && !Modifier.isProtected(modifiers);
        return packagePrivate && !method.getDeclaringClass().getPackageName().equals(owner.getPackageName())
                ? Optional.of("a proxy cannot reach a package-private method of another package. Make it public")
                : Optional.empty();
    }

    /**
     * Checks the attributes of an idempotent method.
     *
     * @param sharesDefaultName whether an overload goes by the same default name
     * @throws IllegalArgumentException that says what is wrong
     */
    public static void checkIdempotent(boolean sharesDefaultName, boolean checkRequest, String[] ignoring) {
        checkArgument(!sharesDefaultName, "its overloads would share their keys and results. Give each a name");
        checkArgument(
                checkRequest || ignoring.length == 0,
                "it ignores arguments of a request that it does not check. Remove one of the two attributes");
    }

    /**
     * Returns whether a method's work is part of its caller's transaction. Only a future's own annotation can say that
     * its work is done on its caller's thread.
     *
     * @param propagation the name of its transaction's propagation, if it is transactional
     */
    public static boolean joinsTransaction(Optional<String> propagation, boolean leavesCallersThread) {
        return propagation
                .map(name -> !name.matches("REQUIRES_NEW|NOT_SUPPORTED"))
                .orElse(!leavesCallersThread);
    }

    /** Returns the refusal of a key, with the attributes that would allow it. */
    public static KeyReusedException explain(KeyReusedException refusal, String method) {
        return new KeyReusedException(refusal.getMessage() + ". On " + method
                + ", shared = true shares keys between callers, and ignoring leaves an argument out of the request");
    }
}
