package dev.baton.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.baton.Baton;
import dev.baton.guard.Plans;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** A limited method's local denials, prefetched permits and plan of zero. */
class LocalAnswersTest {
    static class Search {
        @RateLimited(
                name = "${name}",
                limits = "10/d",
                key = "#tenant",
                plans = "plans",
                localDenials = "${denials:}",
                prefetch = "${prefetch:}")
        void find(String tenant) {}
    }

    @Configuration(proxyBeanMethods = false)
    static class Tenants {
        @Bean
        Plans<String> plans() {
            return tenant -> switch (tenant) {
                case "unpaid" -> List.of(Limit.parse("0/d"));
                case "small" -> List.of(Limit.parse("1/d"));
                default -> List.of();
            };
        }
    }

    private static ApplicationContextRunner with(String... properties) {
        return Contexts.EMBEDDED
                .withUserConfiguration(Tenants.class)
                .withBean(Search.class)
                .withPropertyValues(properties);
    }

    @Test
    void denialIsRepeatedThoughTheServerHasForgotten() {
        with("name=denials", "denials=1h").run(context -> {
            Search search = context.getBean(Search.class);
            search.find("small");
            assertThatExceptionOfType(RateLimitedException.class).isThrownBy(() -> search.find("small"));
            context.getBean(Baton.class).limiter("denials", Limit.parse("1/d")).reset("small");
            assertThatExceptionOfType(RateLimitedException.class).isThrownBy(() -> search.find("small"));
        });
    }

    @Test
    void permitsArePrefetchedForPlansThatHoldThem() {
        with("name=prefetch", "prefetch=4 for 1h").run(context -> {
            Search search = context.getBean(Search.class);
            RateLimiter server = context.getBean(Baton.class).limiter("prefetch", Limit.parse("10/d"));
            List.of("ann", "ann", "small").forEach(search::find);
            assertThat(server.peek("ann").remaining()).isEqualTo(6);
            assertThat(server.peek("small").remaining()).isEqualTo(9);
            assertThatExceptionOfType(RateLimitedException.class)
                    .isThrownBy(() -> search.find("unpaid"))
                    .matches(denied -> denied.decision().canNeverPass());
        });
    }

    @ParameterizedTest
    @CsvSource({
        "prefetch=4, write it like 100 for 200ms",
        "prefetch=11 for 1s, can never be prefetched",
        "denials=soon, is not a duration"
    })
    void settingThatCannotBeHonouredFailsTheStart(String setting, String cause) {
        with("name=wrong", setting)
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining(cause));
    }
}
