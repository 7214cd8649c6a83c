package dev.baton.guard.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.guard.CallStyle;
import dev.baton.guard.InvalidKeyException;
import dev.baton.junit.BatonExtension;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(BatonExtension.class)
class HttpRulesTest {
    @ParameterizedTest
    @CsvSource({
        "10.0.0.7, 10.0.0.7",
        "' 10.0.0.7:5012', 10.0.0.7",
        "[10.0.0.7:5012], 10.0.0.7",
        "::ffff:10.0.0.7, 10.0.0.7",
        "2001:DB8:0:1:a:b:c:d, 2001:db8:0:1::/64",
        "[2001:db8:0:1::5]:443, 2001:db8:0:1::/64",
        "[2001:db8:0:1::5], 2001:db8:0:1::/64",
        "2001:db8:0:1::5:54321, 2001:db8:0:1::/64",
        "fe80::1%eth9, fe80::/64",
        "_hidden:_port, _hidden"
    })
    void addressIsNormalised(String given, String normal) {
        assertThat(HttpSubjects.normalise(given)).isEqualTo(normal);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            100/h               | 100 | q=100;w=3600 | r=0;t=36
            100/h               | 1   | q=100;w=3600 | r=99;t=36
            100/h burst 500     | 200 | q=100;w=3600 | r=300;t=36
            10 per 100ms fixed  | 1   | q=100;w=1    | r=9;t=1
            3 per 1500ms fixed  | 1   | q=4;w=2      | r=2;t=2
            5 per 1h fixed      | 5   | q=5;w=3600   | r=0;t=3600
            5 per 1h sliding    | 5   | q=5;w=3600   | r=0
            """)
    void headersGiveTheRateAndTheTimeUntilMorePermits(
            String limit, int permits, String policy, String state, Baton baton) {
        Decision decision =
                baton.limiter("api", Limit.parse(limit).withName("n")).tryAcquire("ann", permits);
        assertThat(RateLimitFields.of(decision))
                .containsExactly(
                        Map.entry("RateLimit-Policy", "\"n\";" + policy), Map.entry("RateLimit", "\"n\";" + state));
    }

    @Test
    void requestThatCanNeverPassIsNotToldToRetry(Baton baton) {
        Decision decision =
                baton.limiter("api", Limit.parse("0/h").withName("n")).tryAcquire("ann");
        assertThat(RateLimitFields.of(decision))
                .containsExactly(
                        Map.entry("RateLimit-Policy", "\"n\";q=0;w=3600"), Map.entry("RateLimit", "\"n\";r=0"));
        assertThat(Refusal.denied(decision).reason()).isEqualTo(Refusal.Reason.NEVER_ALLOWED);
    }

    @Test
    void blockedSubjectIsToldWhenItsBlockEnds(Baton baton) {
        RateLimiter limiter = baton.limiter("api", Limit.parse("5/h").withName("n"));
        limiter.blockFor("ann", Duration.ofHours(2));
        Decision decision = limiter.tryAcquire("ann");
        long seconds = decision.retryAfter().plusMillis(999).toSeconds();
        assertThat(seconds).isBetween(7000L, 7200L);
        assertThat(RateLimitFields.of(decision))
                .contains(Map.entry("RateLimit", "\"n\";r=0;t=" + seconds), Map.entry("Retry-After", "" + seconds));
    }

    @Test
    void standardLimitOfZeroShutsOutOnlyHeadersWithNoPlan(Baton baton) {
        RateLimiter none = baton.limiter("api", Limit.parse("0/h"));
        HeaderLimit.Charges charges = new HeaderLimit(none).begin("key", "10.0.0.7", CallStyle.BLOCKING);
        assertThat(charges.askAddress().join().allowed()).isTrue();
        assertThat(charges.charge(baton.limiter("api", Limit.parse("5/h")), "paying")
                        .join()
                        .allowed())
                .isTrue();
        assertThat(charges.charge(none, "unknown").join().canNeverPass()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "GET, /api, true",
        "HEAD, /api/a/b, true",
        "POST, /api/a, false",
        "GET, /apiary, false",
        "GET, /api/health, false",
        "GET, /login, true",
        "GET, /login/more, false"
    })
    void ruleSelectsByMethodAndPath(String method, String path, boolean selected) {
        RequestSelector rule =
                new RequestSelector(List.of(" /api/**", "/login", ""), List.of("/api/health"), List.of("get "));
        assertThat(rule.matches(method, path)).isEqualTo(selected);
    }

    @ParameterizedTest
    @CsvSource({
        "api/*, '', '', must start with /",
        "/a/*/b, '', '', wildcard",
        "/a/*, /*, '', excluded",
        "/*, '', PSOT, none of"
    })
    void ruleThatCouldNeverMatchIsRefused(String path, String excluded, String method, String cause) {
        assertThatThrownBy(() -> new RequestSelector(List.of(path), List.of(excluded), List.of(method)))
                .hasMessageContaining(cause);
    }

    @Test
    void idempotencyKeyIsReadWithOrWithoutQuotes() {
        assertThat(IdempotentRequests.keyOf(List.of(" a-1 "))).isEqualTo("a-1");
        assertThat(IdempotentRequests.keyOf(List.of("\"a-1\""))).isEqualTo("a-1");
        assertThat(IdempotentRequests.keyOf(List.of("\"a \\\" b\";x=1"))).isEqualTo("a \" b");
        for (List<String> values :
                List.of(List.<String>of(), List.of("a", "b"), List.of("a,b"), List.of("\"a"), List.of("é"))) {
            assertThatThrownBy(() -> IdempotentRequests.keyOf(values)).isInstanceOf(InvalidKeyException.class);
        }
    }
}
