package dev.baton.cdi.internal.guard;

import com.google.common.collect.Streams;
import com.google.common.reflect.TypeToken;
import dev.baton.ConfigurationException;
import dev.baton.cdi.internal.Placeholders;
import dev.baton.cdi.internal.client.Settings;
import dev.baton.guard.Plans;
import dev.baton.guard.http.LimitRule;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.inject.Inject;
import java.util.List;
import java.util.stream.Stream;

/** Fails the start for a {@link Plans} bean that nothing names or injects, since every tenant would get the standard limits. */
@Dependent
class UnusedPlansCheck {
    private final Instance<Plans<?>> plans;
    private final PlansExtension.Uses uses;
    private final Settings settings;

    @Inject
    UnusedPlansCheck(@Any Instance<Plans<?>> plans, PlansExtension.Uses uses, Settings settings) {
        this.plans = plans;
        this.uses = uses;
        this.settings = settings;
    }

    /** @param ofGuards the names that the prepared methods have for their plans */
    void run(Stream<String> ofGuards) {
        List<String> named = Streams.concat(
                        ofGuards,
                        uses.attributes().stream().flatMap(UnusedPlansCheck::resolve),
                        settings.httpRules().values().stream().map(LimitRule.Settings::plans))
                .map(String::strip)
                .toList();
        for (Instance.Handle<Plans<?>> handle : plans.handles()) {
            Bean<?> bean = handle.getBean();
            String name = bean.getName();
            if ((name == null || !named.contains(name)) && !isInjected(bean)) {
                throw new ConfigurationException("Nothing uses the plans of "
                        + (name == null ? "a bean with no @Named" : "the bean \"" + name + "\"") + " in "
                        + bean.getBeanClass().getName()
                        + ". Put its name in @RateLimited(plans = ...) or in baton.http.NAME.plans");
            }
        }
    }

    private boolean isInjected(Bean<?> bean) {
        return bean.getTypes().stream()
                .map(type -> TypeToken.of(type).getRawType().getName())
                .anyMatch(uses.injectedClasses()::contains);
    }

    /** A class that is no bean in this profile may name a property that is not set. */
    private static Stream<String> resolve(String attribute) {
        try {
            return Stream.of(Placeholders.resolve(attribute));
        } catch (IllegalArgumentException notSet) {
            return Stream.empty();
        }
    }
}
