package dev.baton.junit;

import dev.baton.Baton;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives each test an empty embedded server. The test and its {@code @BeforeEach} and {@code @AfterEach} methods can
 * have a {@link Baton} and a {@link BatonFixture} as parameters.
 */
public final class BatonExtension implements ParameterResolver, AfterEachCallback {
    private static final ExtensionContext.Namespace NAMESPACE = ExtensionContext.Namespace.create(BatonExtension.class);

    /** For JUnit. */
    public BatonExtension() {}

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return List.of(Baton.class, BatonFixture.class)
                .contains(parameter.getParameter().getType());
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        if (context.getTestMethod().isEmpty()) {
            throw new ParameterResolutionException(
                    "Each test has a Baton of its own, so take it in the test or in a @BeforeEach method");
        }
        BatonFixture fixture = context.getStore(NAMESPACE).get(BatonFixture.class, BatonFixture.class);
        if (fixture == null) {
            fixture = new BatonFixture();
            context.getStore(NAMESPACE).put(BatonFixture.class, fixture);
        }
        return parameter.getParameter().getType() == Baton.class ? fixture.baton : fixture;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        Optional.ofNullable(context.getStore(NAMESPACE).remove(BatonFixture.class, BatonFixture.class))
                .ifPresent(BatonFixture::close);
    }
}
